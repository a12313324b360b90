/* The two files beside the library: commands come in through one, reports go out through the other. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "simulator.h"

struct simulator sim = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

static int control_file = -1, report_file = -1;
static char line[512];
static size_t line_length;
static bool line_too_long;

/* Returns the length of the path's start that names the nearest folder with a control file. */
static int control_folder(const char *library) {
  int own = 0;
  for (int length = (int)strlen(library); length > 0; length--) {
    if (library[length - 1] != '/') continue;
    if (own == 0) own = length;
    snprintf(sim.control_path, PATH_MAX, "%.*slibdcmi.control", length, library);
    if (access(sim.control_path, F_OK) == 0) return length;
  }
  return own;
}

__attribute__((constructor)) static void open_files(void) {
  Dl_info self;
  if (dladdr((void *)open_files, &self) == 0) return;
  int folder = control_folder(self.dli_fname);
  char report_path[PATH_MAX];
  snprintf(sim.control_path, PATH_MAX, "%.*slibdcmi.control", folder, self.dli_fname);
  snprintf(report_path, PATH_MAX, "%.*slibdcmi.report", folder, self.dli_fname);
  control_file = open(sim.control_path, O_RDONLY | O_CLOEXEC);
  report_file = open(report_path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644);
  if (control_file < 0) {
    fprintf(stderr, "simulated libdcmi.so: cannot read %s: %m\n", sim.control_path);
  }
}

void report(const char *format, ...) {
  char text[640];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  if (report_file >= 0) dprintf(report_file, "%s\n", text);
}

static void finish_line(void) {
  char command[sizeof line];
  line[line_length] = '\0';
  memcpy(command, line, sizeof line);
  if (line_too_long || !apply_command(command)) report("violation: bad command: %s", line);
  line_length = 0;
  line_too_long = false;
}

/* Applies every complete line that was appended since the last time. */
void catch_up(void) {
  char block[4096];
  ssize_t count;
  while (!sim.finished && (count = read(control_file, block, sizeof block)) > 0) {
    for (ssize_t i = 0; i < count; i++) {
      if (block[i] == '\n') {
        finish_line();
      } else if (line_length == sizeof line - 1) {
        line_too_long = true;
      } else if (block[i] != '\r') {
        line[line_length++] = block[i];
      }
    }
    pthread_cond_broadcast(&sim.changed);
  }
  update_nodes();
  if (sim.finished && control_file >= 0) {
    close(control_file);
    close(report_file);
    control_file = report_file = -1;
  }
}
