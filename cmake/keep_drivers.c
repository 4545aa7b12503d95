// Part of sanitized builds only. When Mesa is unloaded, all that its globals point to looks leaked,
// from no library that a suppression could name. Keeping it loaded leaves the leak check fully on.

#include <dlfcn.h>

int dlclose(void *handle) {
    (void)handle;
    return 0;
}
