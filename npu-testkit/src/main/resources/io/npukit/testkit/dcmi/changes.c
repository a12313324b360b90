/* A call that changes the hardware appends a command to the control file, so that every process,
   now or later, sees the change. */
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "simulator.h"

static int file = -1;

/* Holds the file's lock until end_change, so that no other process's call comes in between. */
struct call begin_change(const char *function, int card, int index) {
  struct call call = begin_chip(function, card, index);
  file = open(sim.control_path, O_WRONLY | O_APPEND | O_CLOEXEC);
  proceed_if(&call, file >= 0 && flock(file, LOCK_EX) == 0, FILE_ERROR);
  catch_up();
  return call;
}

bool record(struct call *call, const char *format, ...) {
  char line[400];
  va_list arguments;
  va_start(arguments, format);
  size_t length = (size_t)vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  if (!proceed_if(call, length < sizeof line, INTERNAL_ERROR)) return false;
  line[length++] = '\n';
  bool written = proceed_if(call, write(file, line, length) == (ssize_t)length, FILE_ERROR);
  catch_up();
  return written;
}

int end_change(const struct call *call) {
  if (file >= 0) {
    flock(file, LOCK_UN); /* Closing is not enough if a fork has copied the descriptor. */
    close(file);
  }
  return end(call);
}
