package io.npukit.e2e.operator;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Checked;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Discovered;
import io.npukit.operator.api.Driver;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.HostReport.Finding;
import io.npukit.operator.api.HostReport.Installed;
import io.npukit.operator.api.HostReport.Outcome;
import io.npukit.operator.api.HostReport.Result;
import io.npukit.operator.api.Json;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Mode;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.Part;
import io.npukit.testkit.host.HostFolder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/**
 * A node that starts no process. In place of the agent, a script obeys orders at once and writes
 * the reports. It is a 910B server with eight chips on which every package works, unless told so.
 */
public final class ScriptedNode extends SimulatedNode {
  public static final int CHIPS = 8;

  private final List<String> journal = new CopyOnWriteArrayList<>();
  private final List<String> packages = new ArrayList<>();
  private HostReport.Machine machine =
      new HostReport.Machine("910b", "amd64", HostFolder.KERNEL, "ubuntu22.04", CHIPS);
  private String bootId = UUID.randomUUID().toString();
  private Instant bootTime = Instant.now().minus(Duration.ofDays(1));
  private Optional<Installed> installed = Optional.empty();
  private Optional<Outcome> outcome = Optional.empty();
  private Optional<Checked> checked = Optional.empty();
  private HostFolder.Until silentUntil = HostFolder.Until.REBOOT;
  private String loaded;
  private String failingVersion = "";
  private int silent;
  private boolean needsReboot;
  private boolean gateClosed;
  private boolean rebootRequested;
  private boolean passedThisBoot;

  ScriptedNode(OperatorRig rig, String name, String version) {
    super(rig, name);
    loaded = version;
    if (!version.isEmpty()) {
      installed =
          Optional.of(
              new Installed(Mode.HOST_INSTALL, version, "", "", "/usr/local/Ascend/driver"));
    }
  }

  public void setMachine(HostReport.Machine other) {
    change(() -> machine = other);
  }

  /** Has each install ask for a reboot, as one over loaded precompiled modules always does. */
  public void setNeedsReboot(boolean needs) {
    change(() -> needsReboot = needs);
  }

  /** Has installs of this version fail midway; empty for none. */
  public void setFailingVersion(String version) {
    change(() -> failingVersion = version);
  }

  /** While the gate is closed, an install stays running. */
  public void setGateClosed(boolean closed) {
    change(() -> gateClosed = closed);
  }

  /** Makes so many chips fail, with as many failed probes as the operator acts on; 0 heals. */
  public synchronized void silenceChips(int chips, HostFolder.Until until) {
    silentUntil = until;
    change(() -> silent = Math.min(chips, machine.chips()));
  }

  /** Has check pods see this, whatever the agent sees; empty for the truth. */
  public void setChecked(Optional<Checked> answer) {
    change(() -> checked = answer);
  }

  @Override
  public synchronized String bootId() {
    return bootId;
  }

  @Override
  public synchronized Optional<String> loadedVersion() {
    return Optional.of(loaded).filter(version -> !version.isEmpty());
  }

  @Override
  public List<String> journal(String start) {
    return journal.stream().filter(line -> line.startsWith(start)).toList();
  }

  @Override
  JsonObject nodeInfo() {
    return Json.object("architecture", machine.arch(), "kernelVersion", machine.kernel());
  }

  @Override
  Container start(ContainerSpec container) {
    if (container.is(Part.DISCOVERY) && container.init()) {
      return Container.ended(0, Codec.write(new Discovered(machine.chips())).toString());
    } else if (container.is(Part.CHECK)) {
      Checked seen = checked.orElseGet(() -> new Checked(loaded, answering(), problem()));
      return Container.ended(0, Codec.write(seen).toString());
    } else if (container.is(Part.FETCH)) {
      List<String> words = container.commandLine();
      keep(words.get(words.size() - 1).replaceFirst(".*/", ""));
      return Container.ended(0, "");
    }
    return container.init() ? Container.ended(0, "") : Container.holding(() -> {});
  }

  @Override
  boolean hasHandler(String handler) {
    return handler.equals(Names.RUNTIME_CLASS);
  }

  @Override
  Optional<String> missingVolume(JsonObject pod) {
    return Optional.empty();
  }

  @Override
  Map<String, Integer> devices() {
    return Map.of(
        machine.chip().equals("310p") ? "huawei.com/Ascend310P" : OperatorRig.NPU, answering());
  }

  @Override
  boolean rebootRequested() {
    return rebootRequested;
  }

  @Override
  void powerOff() {}

  @Override
  void boot() {
    bootId = UUID.randomUUID().toString();
    bootTime = Instant.now();
    loaded = installed.map(Installed::version).orElse("");
    silent = silentUntil == HostFolder.Until.REBOOT ? 0 : silent;
    rebootRequested = false;
    passedThisBoot = false;
  }

  @Override
  boolean work() {
    Optional<JsonObject> object = rig.npuNodes().find(name());
    if (object.isEmpty()
        || (rig.hasControllers() && !runs(container -> container.is(Part.AGENT)))) {
      return false;
    }
    NpuNode.Spec spec = Codec.read(object.get(), NpuNode.class).spec();
    spec.order()
        .filter(order -> !isDone(order))
        .ifPresent(order -> outcome = Optional.of(obey(order)));
    JsonObject report = Codec.write(report(spec));
    JsonObject patch = Json.mergePatch(KubeJson.child(object.get(), "status", "host"), report);
    if (!patch.isEmpty()) {
      // The watch may lag behind our own last write, so the difference is taken anew.
      JsonObject stored = KubeJson.child(rig.api().get(Kind.NODE.path(name())), "status", "host");
      JsonObject status = Json.object("host", Json.mergePatch(stored, report));
      rig.api().patch(Kind.NODE.statusPath(name()), Json.object("status", status));
    }
    return rebootRequested;
  }

  @Override
  String logs() {
    return Diagnosis.tail("journal", String.join("\n", journal));
  }

  private boolean isDone(NpuNode.Order order) {
    return outcome
        .filter(last -> last.orderId().equals(order.id()) && last.result() != Result.RUNNING)
        .isPresent();
  }

  private Outcome obey(NpuNode.Order order) {
    Driver driver = order.driver();
    if (order.action() == NpuNode.Action.INSTALL) {
      return install(order.id(), driver);
    } else if (order.action() == NpuNode.Action.PREPARE) {
      Stream.concat(driver.source().stream(), driver.firmwareSource().stream())
          .forEach(source -> keep(source.sha256()));
    } else if (order.bootId().equals(bootId)) {
      journal.add("systemctl reboot");
      rebootRequested = true;
      return new Outcome(order.id(), Result.RUNNING, false, "Rebooting", "");
    }
    return new Outcome(order.id(), Result.SUCCEEDED, false, "", "");
  }

  private Outcome install(String order, Driver driver) {
    String version = driver.version();
    if (runs(ContainerSpec::holdsDriver)) {
      journal.add("driver-failed " + version + " The davinci nodes are occupied");
      return new Outcome(order, Result.FAILED, false, "DevicesBusy", "The devices are occupied.");
    }
    installed = Optional.empty();
    passedThisBoot = false;
    if (gateClosed) {
      return new Outcome(order, Result.RUNNING, false, "Installing", "");
    } else if (version.equalsIgnoreCase(failingVersion)) {
      journal.add("driver-failed " + version + " Dkms install failed");
      return new Outcome(order, Result.FAILED, false, "InstallFailed", "Dkms install failed.");
    }
    boolean precompiled = driver.mode() == Mode.PRECOMPILED;
    boolean reboot = needsReboot || (precompiled && !loaded.isEmpty());
    installed =
        Optional.of(
            new Installed(
                driver.mode(),
                version,
                driver.firmwareVersion(),
                precompiled ? machine.kernel() : "",
                precompiled ? "/var/lib/Ascend/driver" : "/usr/local/Ascend/driver"));
    loaded = reboot ? loaded : version;
    journal.add("driver-installed " + version);
    return new Outcome(order, Result.SUCCEEDED, reboot, "", "");
  }

  private HostReport report(NpuNode.Spec spec) {
    boolean passed = problem().isEmpty();
    passedThisBoot |= passed;
    int failures = passed || installed.isEmpty() ? 0 : HostReport.FAILURES_TO_ACT;
    NpuCluster.Integration integration = spec.runtime().integration();
    boolean integrated = integration != NpuCluster.Integration.NONE;
    return new HostReport(
        bootId,
        Optional.of(bootTime),
        machine,
        installed,
        new HostReport.Probe(passed, loaded, answering(), failures, passedThisBoot, problem()),
        new HostReport.RuntimeReport(
            integration,
            integrated ? Finding.READY : Finding.OFF,
            integrated ? "scripted" : "",
            "",
            ""),
        new HostReport.HccnReport(
            spec.observeHccn() ? Finding.READY : Finding.OFF, "", "", List.of()),
        packages,
        outcome);
  }

  private void keep(String sha256) {
    if (!packages.contains(sha256)) {
      packages.add(sha256);
    }
  }

  private int answering() {
    return loaded.isEmpty() ? 0 : machine.chips() - silent;
  }

  private String problem() {
    if (loaded.isEmpty()) {
      return "No driver is loaded.";
    }
    return silent == 0 ? "" : silent + " chips do not answer.";
  }
}
