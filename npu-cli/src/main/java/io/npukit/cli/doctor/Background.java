package io.npukit.cli.doctor;

import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Runs work that may never end, on a thread that does not keep the process alive. */
final class Background {
  private Background() {}

  static <T> Future<T> start(String name, Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    Thread thread = new Thread(task, "doctor-" + name);
    thread.setDaemon(true);
    thread.start();
    return task;
  }
}
