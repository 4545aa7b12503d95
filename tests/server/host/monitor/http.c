#include "tests/server/host/monitor/http.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/support/test.h"

int http_connect(uint16_t port) {
    struct sockaddr_in server = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_int_equal(connect(connection, (struct sockaddr *)&server, sizeof server), 0);
    return connection;
}

const char *http_ask(uint16_t port, const char *request) {
    static char response[16384];
    int connection = http_connect(port);
    dprintf(connection, "%s HTTP/1.1\r\nHost: localhost\r\n\r\n", request);
    size_t size = 0;
    for (ssize_t count;
         (count = read(connection, response + size, sizeof response - 1 - size)) > 0;)
        size += (size_t)count;
    close(connection);
    response[size] = '\0';
    return response;
}
