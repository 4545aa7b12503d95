// The code of the stb headers that the client uses.
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>
#define STB_PERLIN_IMPLEMENTATION
#include <stb_perlin.h>
