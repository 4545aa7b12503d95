#include "importer/model/assimp_read.h"

#include <assimp/cfileio.h>
#include <assimp/postprocess.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "common/base/memory.h"

// ---- Files in memory ----

typedef struct {
    struct aiFile file;  // first, so that a pointer to it is one to the whole
    Bytes bytes;
    size_t at;
} OpenFile;

static size_t read_items(struct aiFile *file, char *out, size_t size, size_t count) {
    OpenFile *open = (OpenFile *)file;
    size_t left = size > 0 ? (open->bytes.count - open->at) / size : 0;
    if (count > left) count = left;
    memcpy(out, open->bytes.items + open->at, count * size);
    open->at += count * size;
    return count;
}

static size_t tell(struct aiFile *file) {
    return ((OpenFile *)file)->at;
}

static size_t size_of(struct aiFile *file) {
    return ((OpenFile *)file)->bytes.count;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    if (origin != aiOrigin_SET) offset += origin == aiOrigin_CUR ? tell(file) : size_of(file);
    if (offset > size_of(file)) return aiReturn_FAILURE;
    ((OpenFile *)file)->at = offset;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_file(struct aiFileIO *system, const char *name, const char *mode) {
    const Source *source = (const Source *)system->UserData;
    for (size_t i = 0; mode[0] == 'r' && i < source->files.count; i++) {
        if (strcmp(name, source->files.items[i].name) != 0) continue;
        OpenFile *open = memory_allocate(1, sizeof *open);
        open->file = (struct aiFile){
            .ReadProc = read_items, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek};
        open->bytes = source->files.items[i].bytes;
        return &open->file;
    }
    return NULL;
}

static void close_file(struct aiFileIO *system, struct aiFile *file) {
    (void)system;
    free(file);
}

// ---- Crashes ----

static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

static Error crash_message;

static void report_crash(int signal) {
    (void)signal;
    struct iovec line[] = {{crash_message.message, strlen(crash_message.message)},
                           {(char[]){'\n'}, 1}};
    (void)!writev(STDERR_FILENO, line, COUNT_OF(line));
    _exit(EXIT_STATUS_BAD_INPUT);
}

// ---- Reading ----

/// Assimp drops the faces of a glTF that name missing vertices, and only logs that.
static void note_damage(const char *message, char *is_damaged) {
    *is_damaged = (char)(*is_damaged || strstr(message, "out-of-range indices"));
}

static const struct aiScene *read_whole(const Source *source, Error *error) {
    char is_damaged = 0;
    struct aiLogStream log = {note_damage, &is_damaged};
    struct aiFileIO system = {open_file, close_file, (char *)source};
    aiAttachLogStream(&log);
    const struct aiScene *scene =
        aiImportFileEx(source->files.items[0].name, aiProcess_Triangulate, &system);
    aiDetachLogStream(&log);
    if (scene && !is_damaged) return scene;
    error_set(error, "cannot be read: %.400s; export it again",
              is_damaged ? "a face has a missing vertex" : aiGetErrorString());
    aiReleaseImport(scene);
    return NULL;
}

const struct aiScene *assimp_read(const Source *source, Error *error) {
    static char stack[1 << 16];  // for a crash that has used up the usual one
    error_set(&crash_message, "%s: %s: is damaged, and its reader crashed; export it again",
              program_invocation_short_name, source->path);
    stack_t usual_stack;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, &usual_stack);
    struct sigaction action = {.sa_handler = report_crash, .sa_flags = SA_ONSTACK};
    struct sigaction usual[COUNT_OF(CRASHES)];
    for (size_t i = 0; i < COUNT_OF(CRASHES); i++) sigaction(CRASHES[i], &action, &usual[i]);
    const struct aiScene *scene = read_whole(source, error);
    for (size_t i = 0; i < COUNT_OF(CRASHES); i++) sigaction(CRASHES[i], &usual[i], NULL);
    sigaltstack(&usual_stack, NULL);
    return scene;
}
