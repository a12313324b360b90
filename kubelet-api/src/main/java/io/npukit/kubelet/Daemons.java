package io.npukit.kubelet;

import java.util.concurrent.ThreadFactory;

/** Makes this module's threads: named, and never in the way of the JVM's exit. */
final class Daemons implements ThreadFactory {
  private final String name;

  Daemons(String job, String subject) {
    this.name = "npukit-" + job + "-" + subject;
  }

  @Override
  public Thread newThread(Runnable task) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    return thread;
  }
}
