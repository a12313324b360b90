package io.npukit.operator.agent.orders;

import io.npukit.command.flags.UserText;
import io.npukit.operator.agent.memory.Install;
import io.npukit.operator.agent.memory.Memory;
import io.npukit.operator.agent.memory.MemoryFile;
import io.npukit.operator.agent.packages.BlockedException;
import io.npukit.operator.agent.packages.PackageCache;
import io.npukit.operator.api.HostReport.Outcome;
import io.npukit.operator.api.Mode;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.NpuNode.Action;
import io.npukit.operator.api.NpuNode.Order;
import io.npukit.operator.host.Host;
import java.io.IOException;
import java.time.InstantSource;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Acts once on each order, and records what became of it. Not thread-safe. */
public final class Orders {
  private static final Logger LOG = LoggerFactory.getLogger(Orders.class);

  private final Host host;
  private final PackageCache packages;
  private final MemoryFile memory;
  private final Surroundings surroundings;
  private final Pause pause;
  private final Installer installer;
  private String attempted = "";

  /** The order for which this process has asked the host to reboot. */
  private String rebootAsked = "";

  /** Takes the memory, which must be of the present boot whenever a method is called. */
  public Orders(
      Host host,
      PackageCache packages,
      MemoryFile memory,
      Surroundings surroundings,
      InstantSource clock) {
    this.host = host;
    this.packages = packages;
    this.memory = memory;
    this.surroundings = surroundings;
    this.pause = new Pause(clock);
    this.installer = new Installer(host, packages, memory, surroundings, pause);
  }

  /** Returns the memory at the start of another boot, which fulfils the order that asked for it. */
  public static Memory afterBoot(Memory before, Memory.Boot boot) {
    String order = before.boot().rebootOrder();
    Memory after = before.with(boot);
    return order.isEmpty()
        ? after
        : after.with(Outcomes.succeeded(order, "Rebooted", "The host has rebooted."));
  }

  /** Tells whether an order has come to its end since an earlier memory. */
  public static boolean anyEnded(Memory before, Memory after) {
    return after.orders().stream()
        .anyMatch(it -> Outcomes.isFinal(it) && !before.orders().contains(it));
  }

  /**
   * Does what is due, without waiting for an installer or a download.
   *
   * @param spec empty while the NPUNode is not known
   */
  public void advance(Optional<NpuNode.Spec> spec) throws IOException {
    Optional<Order> order = spec.flatMap(NpuNode.Spec::order).filter(it -> !it.id().isEmpty());
    String id = order.map(Order::id).orElse("");
    Optional<Install> install = memory.get().install();
    if (install.isPresent()) {
      installer.goOn(install.get(), spec.map(known -> id));
      return;
    }
    if (spec.isPresent()) {
      dropAllBut(id);
    }
    if (order.isPresent() && id.equals(memory.get().boot().rebootOrder())) {
      repeatReboot(order.get());
    } else if (order.isPresent() && isOpen(id)) {
      // A package that has arrived is worth an attempt at once.
      String situation = id + packages.list();
      if (!situation.equals(attempted)) {
        attempted = situation;
        pause.reset();
      }
      if (pause.isOver()) {
        attempt(order.get());
      }
    }
  }

  private boolean isOpen(String id) {
    return !id.equals(memory.get().boot().rebootOrder())
        && memory.get().outcome(id).filter(Outcomes::isFinal).isEmpty();
  }

  private void dropAllBut(String id) {
    for (Outcome outcome : memory.get().orders()) {
      if (!outcome.orderId().equals(id) && isOpen(outcome.orderId())) {
        memory.note(memory.get().without(outcome.orderId()));
      }
    }
  }

  private void attempt(Order order) {
    try {
      if (order.action() == Action.REBOOT) {
        reboot(order);
      } else if (order.driver().mode() == Mode.PREINSTALLED) {
        record(
            Outcomes.failed(order.id(), "NotManaged", "The mode Preinstalled installs nothing."));
      } else if (order.driver().mode() == Mode.PRECOMPILED) {
        installPrecompiled(order);
      } else {
        install(order);
      }
    } catch (IOException e) {
      Outcome blocked = Outcomes.blocked(order.id(), BlockedException.blocker(e));
      boolean begun = memory.get().install().isPresent() || !isOpen(order.id());
      if (begun || !memory.get().orders().contains(blocked)) {
        LOG.warn("Order {} cannot go on", UserText.show(order.id()), e);
      }
      if (!begun) {
        memory.note(memory.get().with(blocked));
      }
      pause.begin();
    }
  }

  private void install(Order order) throws IOException {
    Optional<InstallPlan> plan = new Preflight(host, packages).check(order, memory.vendorInstall());
    if (plan.isEmpty()) {
      record(Outcomes.fetching(order.id()));
    } else if (order.action() == Action.PREPARE) {
      record(Outcomes.prepared(order.id()));
    } else if (plan.get().runs().isEmpty()) {
      record(Outcomes.installed(order.id(), false, needsReboot(order)));
    } else if (stands(order)) {
      installer.begin(order, plan.get());
    }
  }

  private void installPrecompiled(Order order) throws IOException {
    PrecompiledOrders precompiled = new PrecompiledOrders(host, packages, memory);
    boolean prepare = order.action() == Action.PREPARE;
    if (precompiled.isOnDisk(order)) {
      record(
          prepare
              ? Outcomes.prepared(order.id())
              : Outcomes.installed(
                  order.id(), false, !precompiled.isLoaded() || needsReboot(order)));
    } else if (!precompiled.hasPackage(order)) {
      record(Outcomes.fetching(order.id()));
    } else if (prepare) {
      precompiled.check(order);
      record(Outcomes.prepared(order.id()));
    } else {
      new HostChecks(host).requireIdleDriver();
      if (stands(order)) {
        precompiled.install(order);
      }
    }
  }

  /** Judges a driver that was on disk before the order came. */
  private boolean needsReboot(Order order) throws IOException {
    return memory.get().boot().owesReboot() || !installer.isWorking(order.driver().version());
  }

  private void reboot(Order order) throws IOException {
    if (order.bootId().isEmpty()) {
      record(Outcomes.failed(order.id(), "NoBootId", "The order names no boot to end."));
      return;
    } else if (!order.bootId().equals(memory.get().boot().id())) {
      record(Outcomes.succeeded(order.id(), "BootEnded", "The boot that was to end has ended."));
      return;
    }
    Reboot reboot = new Reboot(host, order.rebootMethod());
    reboot.check();
    if (!stands(order)) {
      return;
    }
    Memory.Boot boot = memory.get().boot();
    memory.commit(
        memory
            .get()
            .with(boot.endedBy(order.id()))
            .with(Outcomes.running(order.id(), "Rebooting", "The host is rebooting.")));
    rebootAsked = order.id();
    LOG.info("Rebooting the host.");
    Optional<String> refusal = reboot.start();
    if (refusal.isPresent()) {
      String message =
          "The host refuses to reboot (%s). Reboot it by hand.".formatted(refusal.get());
      memory.commit(
          memory.get().with(boot).with(Outcomes.failed(order.id(), "CannotReboot", message)));
    }
  }

  /**
   * An earlier agent may have died between its record and its request. To ask twice in one boot is
   * still one reboot, and a host that is going down may refuse the second request.
   */
  private void repeatReboot(Order order) throws IOException {
    if (!order.id().equals(rebootAsked) && surroundings.confirm(order)) {
      rebootAsked = order.id();
      LOG.info("The host is still up. Asking it again to reboot.");
      new Reboot(host, order.rebootMethod())
          .start()
          .ifPresent(refusal -> LOG.warn("The host refuses: {}", refusal));
    }
  }

  /**
   * The operator may give back a node whose order is blocked, so it first learns that it is not.
   */
  private boolean stands(Order order) throws IOException {
    record(Outcomes.running(order.id(), "Starting", "The agent begins."));
    boolean stands = surroundings.confirm(order);
    if (!stands) {
      memory.note(memory.get().without(order.id()));
      pause.begin();
    }
    return stands;
  }

  private void record(Outcome outcome) throws IOException {
    if (!memory.get().orders().contains(outcome)) {
      memory.commit(memory.get().with(outcome));
    }
  }
}
