package io.npukit.node;

/** Makes threads that cannot keep the process alive, even from inside a hung driver call. */
final class Daemons {
  private Daemons() {}

  static Thread create(String name, Runnable body) {
    Thread thread = new Thread(body, "npukit-" + name);
    thread.setDaemon(true);
    return thread;
  }
}
