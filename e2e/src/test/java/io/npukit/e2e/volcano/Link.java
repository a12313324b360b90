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
      inBackground(() -> copy(near, far));
      inBackground(() -> copy(far, near));
    } catch (IOException e) {
      near.close();
      throw e;
    }
  }

  private static void copy(Socket from, Socket to) {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      from.getInputStream().transferTo(to.getOutputStream());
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
