package io.npukit.kubelet;

import static io.npukit.kubelet.RegistrationStatus.State.CONFLICT;
import static io.npukit.kubelet.RegistrationStatus.State.REGISTERED;
import static io.npukit.kubelet.RegistrationStatus.State.WAITING;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.slf4j.event.Level.DEBUG;
import static org.slf4j.event.Level.INFO;
import static org.slf4j.event.Level.WARN;

import io.grpc.Server;
import io.npukit.kubelet.wire.RegistryWire.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a DRA driver's two sockets in place. The kubelet registers whatever new socket it finds in
 * its registry, so to replace that socket is to ask for a registration. Confined to one thread.
 */
final class DraRegistrar implements ServerThread.Steps {
  private static final int ANSWER_PATIENCE_SECONDS = 2;

  /** The kubelet's word, and how many connections to the service had ended by then. */
  private record Heard(Verdict verdict, int hangUps) {}

  private final DraSettings settings;
  private final Timing timing;
  private final Setbacks setbacks;
  private final StatusBoard board;
  private final Runnable onChange;
  private final Transport transport;
  private final ClaimCalls calls;
  private final DraService service;
  private final SocketName serviceName;
  private final SocketName registryName;

  private @Nullable Server serviceServer;
  private @Nullable Server registryServer;

  /** Each registration socket has its own, so that a late word to an earlier one is lost. */
  private AtomicReference<@Nullable Heard> heard = new AtomicReference<>();

  private boolean outdated;
  private boolean rehearsed;
  private long waitingSinceNanos;

  DraRegistrar(DraSettings settings, HealthFeed health, StatusBoard board, Runnable onChange) {
    this.settings = settings;
    this.timing = settings.timing();
    this.setbacks = new Setbacks(timing);
    this.board = board;
    this.onChange = onChange;
    this.transport = new Transport(settings.driver());
    this.calls = new ClaimCalls(settings, transport);
    this.service = new DraService(calls, health, transport.networkThread(), onChange);
    this.serviceName = nameOf(settings.serviceFolder(), settings.serviceSocket());
    this.registryName = nameOf(settings.paths().pluginRegistry(), settings.registrationSocket());
    long period = settings.healthPeriod().toNanos();
    var unused =
        transport
            .networkThread()
            .scheduleWithFixedDelay(health::repeat, period, period, NANOSECONDS);
  }

  private static SocketName nameOf(Path folder, Path socket) {
    return new SocketName(folder, String.valueOf(socket.getFileName()));
  }

  @Override
  public void startOver() {
    outdated = true;
    setbacks.clear();
    board.newSpell();
  }

  @Override
  public Duration step() throws InterruptedException {
    Path registry = settings.paths().pluginRegistry();
    if (!Files.isDirectory(registry)) {
      board.show(
          WAITING,
          INFO,
          "The folder %s does not exist. Start the kubelet, or mount its folder there."
              .formatted(registry));
      return timing.backstop();
    }
    SocketName tended = serviceName;
    try {
      if (!serviceName.isOurs()) {
        serve();
      }
      tended = registryName;
      if (outdated || !registryName.isOurs()) {
        offer();
      }
      return review();
    } catch (SocketName.TakenException e) {
      board.show(CONFLICT, WARN, String.valueOf(e.getMessage()));
      withdraw();
      return timing.poll();
    } catch (IOException | RuntimeException e) {
      board.show(
          WAITING,
          WARN,
          "Cannot serve on %s: %s. Check that this process may write to that folder."
              .formatted(tended.path(), tended.describe(e)));
      setbacks.add();
      return setbacks.nextPause();
    }
  }

  /** Shows how the registration stands, and returns the time until a new one is due. */
  private Duration review() {
    Heard last = heard.get();
    if (last == null) {
      return renewAfter(timing.streamPatience());
    }
    if (!last.verdict().getRegistered()) {
      board.show(
          WAITING,
          WARN,
          "The kubelet refused the driver (%s); trying again. Read the kubelet's log."
              .formatted(Text.oneLine(last.verdict().getError())));
      return renewAfter(setbacks.nextPause());
    }
    // Kubelets before 1.34 connect only when they have a claim, so no connection is no sign.
    if (!service.isConnected() && service.hangUps() != last.hangUps()) {
      if (board.status().state() == REGISTERED) {
        waitingSinceNanos = System.nanoTime();
        board.newSpell();
      }
      board.show(WAITING, INFO, "The kubelet hung up. Waiting for it to come back.");
      return renewAfter(timing.streamPatience());
    }
    setbacks.clear();
    board.show(
        REGISTERED, INFO, "Registered with the kubelet on " + settings.serviceSocket() + ".");
    return timing.backstop();
  }

  private Duration renewAfter(Duration wait) {
    Duration left = wait.minusNanos(System.nanoTime() - waitingSinceNanos);
    if (left.isNegative()) {
      outdated = true;
      setbacks.add();
      return Duration.ZERO;
    }
    return left;
  }

  private void serve() throws IOException, InterruptedException {
    Files.createDirectories(settings.serviceFolder());
    serviceName.checkAvailable();
    registryName.checkAvailable();
    Server old = serviceServer;
    serviceServer =
        bind(
            serviceName,
            draft ->
                transport
                    .server(draft)
                    .addTransportFilter(service)
                    .addServices(service.definitions())
                    .build()
                    .start());
    if (old != null) {
      old.shutdown();
      service.endStreams();
      stop(old);
    }
  }

  private void offer() throws IOException, InterruptedException {
    registryName.checkAvailable();
    AtomicReference<@Nullable Heard> fresh = new AtomicReference<>();
    Server old = registryServer;
    registryServer = bind(registryName, draft -> startRegistry(draft, fresh));
    heard = fresh;
    outdated = false;
    waitingSinceNanos = System.nanoTime();
    if (setbacks.isEmpty() || old == null) {
      board.show(
          WAITING,
          DEBUG,
          ("Waiting for the kubelet to find %s. If this lasts, check that the kubelet runs and that"
                  + " this is its own folder.")
              .formatted(registryName.path()));
    }
    stop(old);
  }

  private Server startRegistry(Path draft, AtomicReference<@Nullable Heard> into)
      throws IOException {
    Server server =
        transport
            .server(draft)
            .addService(
                RegistryService.definition(
                    settings,
                    verdict -> {
                      into.set(new Heard(verdict, service.hangUps()));
                      onChange.run();
                    }))
            .build()
            .start();
    if (!rehearsed) {
      rehearsed = true;
      RegistryService.rehearse(transport, draft);
    }
    return server;
  }

  private interface Starter {
    Server start(Path draft) throws IOException;
  }

  private static Server bind(SocketName name, Starter starter)
      throws IOException, InterruptedException {
    AtomicReference<@Nullable Server> started = new AtomicReference<>();
    try {
      name.claim(draft -> started.set(starter.start(draft)));
    } catch (IOException | RuntimeException e) {
      stop(started.get());
      throw e;
    }
    return requireNonNull(started.get());
  }

  /** The kubelet hangs up when the registration socket goes, so calls in progress finish first. */
  private void withdraw() throws InterruptedException {
    serviceName.release();
    if (serviceServer != null) {
      serviceServer.shutdown();
      service.endStreams();
      stop(serviceServer);
      serviceServer = null;
    }
    registryName.release();
    stop(registryServer);
    registryServer = null;
  }

  private static void stop(@Nullable Server server) throws InterruptedException {
    if (server != null && !server.shutdown().awaitTermination(ANSWER_PATIENCE_SECONDS, SECONDS)) {
      server.shutdownNow().awaitTermination(2, SECONDS);
    }
  }

  @Override
  public void close() throws InterruptedException {
    try {
      withdraw();
    } finally {
      calls.close();
      transport.close();
    }
  }
}
