#include "server/host/agones/sidecar.h"

#include <dlfcn.h>
#include <string.h>

#include <curl/curl.h>

#include "common/base/array.h"
#include "common/base/memory.h"

#define LIBCURL "libcurl.so.4"

enum { MAX_REPLY_BYTES = 1 << 20 };

/// Linking libcurl would add the memory and the start-up time of its many dependencies to every
/// server and simulation, so it is loaded only here.
static struct {
    __typeof__(curl_easy_init) *init;
    __typeof__(curl_easy_setopt) *setopt;
    __typeof__(curl_easy_perform) *perform;
    __typeof__(curl_easy_getinfo) *getinfo;
    __typeof__(curl_easy_strerror) *strerror;
    __typeof__(curl_easy_cleanup) *cleanup;
} curl;

struct Sidecar {
    CURL *handle;
    uint16_t port;
    ARRAY(char) reply;
};

#define FIND(library, name) (*(void **)&curl.name = dlsym(library, "curl_easy_" #name))

static bool load_curl(void) {
    void *library = dlopen(LIBCURL, RTLD_NOW);
    return library && FIND(library, init) && FIND(library, setopt) && FIND(library, perform)
           && FIND(library, getinfo) && FIND(library, strerror) && FIND(library, cleanup);
}

static size_t keep_reply(const char *bytes, size_t one, size_t count, Sidecar *sidecar) {
    (void)one;
    if (sidecar->reply.count + count > MAX_REPLY_BYTES) return 0;
    for (size_t i = 0; i < count; i++) array_push(&sidecar->reply, bytes[i]);
    return count;
}

static int has_given_up(void *gives_up, curl_off_t down_total, curl_off_t down, curl_off_t up_total,
                        curl_off_t up) {
    (void)down_total, (void)down, (void)up_total, (void)up;
    return gives_up && *(const atomic_bool *)gives_up;
}

Sidecar *sidecar_open(uint16_t port, Error *error) {
    CURL *handle = load_curl() ? curl.init() : NULL;
    if (!handle) {
        const char *cause = dlerror();
        error_set(error, "Agones: cannot load libcurl: %s; install libcurl4",
                  cause ? cause : "it did not start");
        return NULL;
    }
    Sidecar *sidecar = memory_allocate(1, sizeof *sidecar);
    *sidecar = (Sidecar){handle, .port = port};
    static char content_type[] = "Content-Type: application/json";
    static struct curl_slist headers = {content_type, NULL};
    curl.setopt(handle, CURLOPT_HTTPHEADER, &headers);
    curl.setopt(handle, CURLOPT_PROXY, "");  // whatever http_proxy and all_proxy say
    curl.setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl.setopt(handle, CURLOPT_WRITEFUNCTION, keep_reply);
    curl.setopt(handle, CURLOPT_WRITEDATA, sidecar);
    curl.setopt(handle, CURLOPT_XFERINFOFUNCTION, has_given_up);
    curl.setopt(handle, CURLOPT_NOPROGRESS, 0L);
    return sidecar;
}

const char *sidecar_ask(Sidecar *sidecar, SidecarRequest request, Error *error) {
    CURL *handle = sidecar->handle;
    char url[128];
    snprintf(url, sizeof url, "http://127.0.0.1:%u%s", sidecar->port, request.path);
    curl.setopt(handle, CURLOPT_URL, url);
    curl.setopt(handle, CURLOPT_POSTFIELDS, request.body);
    if (!request.body) curl.setopt(handle, CURLOPT_HTTPGET, 1L);
    curl.setopt(handle, CURLOPT_CUSTOMREQUEST, request.method);
    curl.setopt(handle, CURLOPT_TIMEOUT_MS, (long)(request.timeout / MILLISECOND));
    curl.setopt(handle, CURLOPT_XFERINFODATA, request.gives_up);
    array_clear(&sidecar->reply);
    CURLcode code = curl.perform(handle);
    array_push(&sidecar->reply, '\0');

    long status = 0;
    curl.getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    if (code != CURLE_OK)
        error_set(error, "%s %s: %s", request.method, url, curl.strerror(code));
    else if (status / 100 != 2)
        error_set(error, "%s %s: status %ld, %.200s", request.method, url, status,
                  sidecar->reply.items);
    else
        return sidecar->reply.items;
    return NULL;
}

void sidecar_close(Sidecar *sidecar) {
    curl.cleanup(sidecar->handle);
    array_free(&sidecar->reply);
    free(sidecar);
}
