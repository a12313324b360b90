package io.npukit.kubelet;

import io.npukit.kubelet.RegistrationStatus.State;
import io.npukit.testkit.kubelet.DraClaim;
import io.npukit.testkit.kubelet.DraDevice;
import io.npukit.testkit.kubelet.StandInDra;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A DRA driver that gives each claim the device of its name, and notes its calls. */
abstract class DraFixture extends NodeFixture {
  static final String DRIVER = "widget.example.com";

  /** What the driver does first in each call, such as {@code prepare a}. */
  interface Hook {
    void on(String call) throws AllocationException, InterruptedException;
  }

  final List<String> calls = new CopyOnWriteArrayList<>();
  volatile Hook hook = call -> {};
  Duration callDeadline = NEVER;
  Duration healthPeriod = NEVER;
  Timing timing = EVENTS_ONLY;

  final DraPlugin plugin =
      new DraPlugin() {
        @Override
        public List<PreparedDevice> prepare(ClaimRef claim) throws AllocationException {
          note("prepare", claim);
          return List.of(prepared(claim.name()));
        }

        @Override
        public void unprepare(ClaimRef claim) throws AllocationException {
          note("unprepare", claim);
        }
      };

  DraServer serve() {
    return closing(
        DraServer.start(
            new DraSettings(paths(), DRIVER, plugin, callDeadline, healthPeriod, timing)));
  }

  /** Starts a server, and waits until both sides count it as registered. */
  DraServer serve(StandInDra kubelet) {
    DraServer server = serve();
    kubelet.awaitDriver(DRIVER);
    awaitState(server, State.REGISTERED);
    return server;
  }

  StandInDra registered() throws IOException {
    StandInDra kubelet = kubelet().dra();
    serve(kubelet);
    return kubelet;
  }

  Path serviceSocket() {
    return root.resolve("var/lib/kubelet/plugins/widget.example.com/dra.sock");
  }

  Path registrationSocket() {
    return root.resolve("var/lib/kubelet/plugins_registry/widget.example.com-reg.sock");
  }

  static DraClaim claim(String name) {
    return new DraClaim("default", name, "uid-" + name);
  }

  static PreparedDevice prepared(String name) {
    return new PreparedDevice(List.of("one", "two"), "pool", name, List.of("a.b/c=" + name));
  }

  static DraDevice received(String name) {
    return new DraDevice(List.of("one", "two"), "pool", name, List.of("a.b/c=" + name));
  }

  static RegistrationStatus awaitState(DraServer server, State state) {
    return eventually().until(server::status, status -> status.state() == state);
  }

  static RegistrationStatus awaitDetail(DraServer server, String part) {
    return eventually().until(server::status, status -> status.detail().contains(part));
  }

  private void note(String verb, ClaimRef claim) throws AllocationException {
    try {
      hook.on(verb + " " + claim.name());
    } catch (InterruptedException e) {
      throw new AllocationException("interrupted");
    }
    calls.add(verb + " " + claim.namespace() + "/" + claim.name() + " " + claim.uid());
  }
}
