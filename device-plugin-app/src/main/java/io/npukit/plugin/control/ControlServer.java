package io.npukit.plugin.control;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.npukit.command.control.Answer;
import io.npukit.command.control.Connection;
import io.npukit.command.control.Messages;
import io.npukit.command.control.Order;
import io.npukit.command.control.RefusedException;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one order a connection on a socket that only its owner and root can open. Thread-safe. */
public final class ControlServer implements AutoCloseable {
  static final int LONGEST_ORDER_BYTES = 8192;

  private static final Logger LOG = LoggerFactory.getLogger(ControlServer.class);
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final Duration LONGEST_ANSWER = Duration.ofSeconds(30);
  private static final int CLIENTS = 4;

  private final Path socket;
  private final ServerSocketChannel listener;
  private final Handler handler;
  private final Semaphore room = new Semaphore(CLIENTS);
  private final Set<Thread> serving = ConcurrentHashMap.newKeySet();

  /** Carries out orders, from several threads at once. */
  public interface Handler {
    /** Returns the answer, or throws what the admin is to be told. */
    Answer answer(Order order) throws IOException;
  }

  private ControlServer(Path socket, ServerSocketChannel listener, Handler handler) {
    this.socket = socket;
    this.listener = listener;
    this.handler = handler;
  }

  /** Starts listening. The caller holds the folder's lock, so any older socket is a dead one. */
  public static ControlServer start(Path stateDir, Handler handler) throws IOException {
    Path socket = Connection.socketIn(stateDir);
    ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      bindPrivately(listener, stateDir.resolve(".bind"), socket);
    } catch (IOException e) {
      listener.close();
      throw new IOException("Cannot listen on " + socket + " (" + e + ").", e);
    }
    ControlServer server = new ControlServer(socket, listener, handler);
    run("npukit-control", server::accept);
    return server;
  }

  /** A socket is born with the umask's mode, so it is born where nobody else can reach it. */
  private static void bindPrivately(ServerSocketChannel listener, Path folder, Path socket)
      throws IOException {
    Path newborn = folder.resolve("s");
    if (Files.isDirectory(folder, NOFOLLOW_LINKS)) {
      Files.deleteIfExists(newborn);
    }
    Files.deleteIfExists(folder);
    Files.createDirectory(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    listener.bind(UnixDomainSocketAddress.of(newborn));
    Files.setPosixFilePermissions(newborn, PosixFilePermissions.fromString("rw-------"));
    Files.move(newborn, socket, ATOMIC_MOVE);
    Files.delete(folder);
  }

  private void accept() {
    try {
      while (listener.isOpen()) {
        room.acquire();
        try {
          SocketChannel client = listener.accept();
          run("npukit-control-client", () -> serve(client));
        } catch (IOException e) {
          LOG.debug("The control socket accepts nothing: {}", e.toString());
          room.release();
          SECONDS.sleep(1);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void serve(SocketChannel client) {
    serving.add(Thread.currentThread());
    try (Connection connection = new Connection(client, PATIENCE)) {
      connection.write(replyTo(connection));
    } catch (IOException e) {
      LOG.debug("A client of the control socket got no answer: {}", e.getMessage());
    } finally {
      serving.remove(Thread.currentThread());
      room.release();
    }
  }

  private String replyTo(Connection connection) throws IOException {
    Order order;
    try {
      order = Messages.read(connection.read(LONGEST_ORDER_BYTES), Order.class);
    } catch (RefusedException e) {
      return Messages.refusal(String.valueOf(e.getMessage()));
    }
    try {
      return Messages.write(handler.answer(order));
    } catch (IOException e) {
      return Messages.refusal(String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      // Looking at the node must never stop the plugin.
      LOG.error("Cannot answer the order {}.", order.verb(), e);
      return Messages.refusal("The plugin failed to answer; its log says why.");
    }
  }

  private static void run(String name, Runnable body) {
    Thread thread = new Thread(body, name);
    thread.setDaemon(true);
    thread.start();
  }

  /** Waits until the orders under way are answered, but no longer than their clients would. */
  public void awaitAnswers() throws InterruptedException {
    long end = System.nanoTime() + LONGEST_ANSWER.toNanos();
    for (Thread thread : List.copyOf(serving)) {
      NANOSECONDS.timedJoin(thread, end - System.nanoTime());
    }
  }

  /** Stops listening, and removes the socket. */
  @Override
  public void close() throws IOException {
    listener.close();
    Files.deleteIfExists(socket);
  }
}
