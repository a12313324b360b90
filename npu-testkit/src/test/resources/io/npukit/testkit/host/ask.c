/* ask LIBRARY: prints the driver's version and how many chips answer, then waits for its input. */
#include <dlfcn.h>
#include <stdio.h>

#define CALL(name, ...) ((int (*)())dlsym(library, #name))(__VA_ARGS__)

int main(int argc, char **argv) {
  void *library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
  char version[64] = "none";
  int cards[64], count = 0, chips = 0;
  unsigned health;
  if (library == NULL) return 1;
  if (CALL(dcmi_init) == 0) {
    CALL(dcmi_get_driver_version, version, sizeof version);
    CALL(dcmi_get_card_list, &count, cards, 64);
  }
  for (int i = 0; i < count; i++) chips += CALL(dcmi_get_device_health, cards[i], 0, &health) == 0;
  printf("%s %d\n", version, chips);
  fflush(stdout);
  getchar();
  return 0;
}
