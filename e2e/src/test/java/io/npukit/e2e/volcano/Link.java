package io.npukit.e2e.volcano;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** One plugin's way to the API server, on loopback. Cutting it leaves the test its own access. */
final class Link implements AutoCloseable {
  private final URI server;
  private final ServerSocket listener;
  private final List<Socket> sockets = new ArrayList<>();
  private final List<Socket> stalled = new ArrayList<>();
  private boolean cut;

  Link(URI server) throws IOException {
    this.server = server;
    this.listener = new ServerSocket(0, 50, InetAddress.getByName(server.getHost()));
    inBackground(this::accept);
  }

  URI address() {
    return URI.create("https://" + server.getHost() + ":" + listener.getLocalPort());
  }

  /** Closes every connection, and each new one at once. */
  synchronized void cut() throws IOException {
    cut = true;
    for (Socket socket : sockets) {
      socket.close();
    }
    sockets.clear();
    stalled.clear();
    notifyAll();
  }

  /**
   * Holds back the answers on each open connection until it has a new request. A watch has none.
   */
  synchronized void stallWatches() {
    stalled.addAll(sockets);
  }

  synchronized void mend() {
    cut = false;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut();
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        relay(listener.accept());
      } catch (IOException closedOrServerDown) {
        // The plugin sees its connection end.
      }
    }
  }

  private synchronized void relay(Socket near) throws IOException {
    if (cut) {
      near.close();
      return;
    }
    try {
      Socket far = new Socket(listener.getInetAddress(), server.getPort());
      sockets.addAll(List.of(near, far));
      inBackground(() -> copy(near, far, () -> resume(near)));
      inBackground(() -> copy(far, near, () -> awaitResumption(near)));
    } catch (IOException e) {
      near.close();
      throw e;
    }
  }

  private synchronized void resume(Socket near) {
    stalled.remove(near);
    notifyAll();
  }

  private synchronized void awaitResumption(Socket near) {
    try {
      while (stalled.contains(near)) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void copy(Socket from, Socket to, Runnable beforeEachBlock) {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] block = new byte[8192];
      for (int length; (length = from.getInputStream().read(block)) >= 0; ) {
        beforeEachBlock.run();
        to.getOutputStream().write(block, 0, length);
      }
    } catch (IOException ended) {
      // Closing both sockets passes the end on.
    }
  }

  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "link");
    thread.setDaemon(true);
    thread.start();
  }
}
