#include "tests/soak/program.h"

int main(int argc, char **argv) {
    return (int)soak_main(argc, argv);
}
