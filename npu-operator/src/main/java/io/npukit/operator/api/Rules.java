package io.npukit.operator.api;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The rules of the CRDs once more, for clusters that do not run CEL and for resources that are not
 * applied yet. Each problem names its field, the cause and the remedy, and quotes no URL.
 */
public final class Rules {
  private static final List<String> OWN_LABELS = List.of(Names.POOL, Names.PLUGIN, Names.DRIVER);

  /** The plugin's mounts, rights and probes must agree with these. */
  private static final Set<String> OWN_FLAGS =
      Set.of(
          "dra",
          "volcanoType",
          "deviceInjection",
          "driverRoot",
          "hostRoot",
          "stateDir",
          "metricsAddress",
          "logFile",
          "edgeLogFile");

  private static final int DAYS_IN_A_WEEK = 7;
  private static final int MINUTES_IN_A_WEEK = DAYS_IN_A_WEEK * 24 * 60;

  private final Problems problems = new Problems();

  private Rules() {}

  /** Returns all that is wrong with a pool; nothing if it is valid. */
  public static List<String> problems(NpuPool pool) {
    Rules rules = new Rules();
    rules.problems.text("metadata.name", pool.name(), Form.POOL_NAME);
    rules.selector("spec.nodeSelector", pool.spec().nodeSelector());
    rules.driver(pool.spec().driver());
    rules.firmware(pool.spec().driver());
    rules.devices(pool.spec().devices());
    rules.policies(pool.spec());
    return rules.problems.all();
  }

  /** Returns all that is wrong with the cluster's settings; nothing if they are valid. */
  public static List<String> problems(NpuCluster cluster) {
    Rules rules = new Rules();
    rules.problems.require(
        cluster.metadata().name().equals(Names.CLUSTER),
        "metadata.name",
        "is not \"cluster\". Only the NPUCluster of that name counts, so use it.");
    rules.runtime(cluster.spec());
    rules.exporter(cluster.spec().exporter());
    rules.registry(cluster.spec().registry());
    rules.budget(cluster.spec().rebootBudget());
    rules.texts("spec.extraResources", cluster.spec().extraResources(), Form.RESOURCE);
    rules.problems.text("spec.kubeletRoot", cluster.spec().kubeletRoot(), Form.PATH);
    return rules.problems.all();
  }

  private void selector(String field, Map<String, String> selector) {
    problems.labels(field, selector);
    for (String label : OWN_LABELS) {
      problems.require(
          !selector.containsKey(label),
          field,
          "has %s, which the operator sets itself. Select by a label of your own."
              .formatted(label));
    }
  }

  private void driver(NpuPool.PoolDriver driver) {
    if (driver.mode() == Mode.PREINSTALLED) {
      problems.require(
          driver.packages().isEmpty(),
          "spec.driver.packages",
          "has no use with mode Preinstalled. Remove it, or choose another mode.");
    } else {
      String needed = "is empty, but mode %s needs it. ".formatted(Codec.word(driver.mode()));
      problems.require(
          !driver.version().isEmpty(), "spec.driver.version", needed + "Give one such as 25.5.0.");
      problems.require(
          !driver.packages().isEmpty(),
          "spec.driver.packages",
          needed + "Add an entry with the package's sha256.");
    }
    problems.text("spec.driver.version", driver.version(), Form.WORD);
    problems.template("spec.driver.image", driver.image(), Form.IMAGE_TEMPLATE);
    problems.packages("spec.driver.packages", driver.packages(), !driver.image().isEmpty());
    problems.positive("spec.driver.readyTimeoutSeconds", driver.readyTimeoutSeconds());
  }

  private void firmware(NpuPool.PoolDriver driver) {
    NpuPool.Firmware firmware = driver.firmware();
    problems.require(
        firmware.version().isEmpty() || driver.mode() == Mode.HOST_INSTALL,
        "spec.driver.firmware",
        "is installed only in mode HostInstall. Remove it, or choose that mode.");
    problems.require(
        firmware.version().isEmpty() == firmware.packages().isEmpty(),
        "spec.driver.firmware",
        "has only one of version and packages. Give both, or neither.");
    problems.text("spec.driver.firmware.version", firmware.version(), Form.WORD);
    problems.packages(
        "spec.driver.firmware.packages", firmware.packages(), !driver.image().isEmpty());
  }

  private void devices(NpuPool.Devices devices) {
    NpuPool.Plugin plugin = devices.plugin();
    problems.require(
        devices.owner() != NpuPool.Owner.DRA || !plugin.volcano(),
        "spec.devices.plugin.volcano",
        "cannot be used with owner DRA, where Kubernetes' scheduler chooses the chips. Remove it.");
    problems.text("spec.devices.plugin.image", plugin.image(), Form.IMAGE);
    problems.each(
        "spec.devices.plugin.args",
        plugin.args(),
        (field, argument) -> {
          problems.text(field, argument, Form.FLAG);
          String flag = argument.replaceFirst("^--?", "").split("=", 2)[0];
          problems.require(
              !OWN_FLAGS.contains(flag),
              field,
              "sets -%s, which the operator decides. Remove it.".formatted(flag));
        });
  }

  private void policies(NpuPool.Spec spec) {
    NpuPool.Upgrade upgrade = spec.upgrade();
    problems.text("spec.upgrade.maxUnavailable", upgrade.maxUnavailable(), Form.SHARE);
    selector("spec.upgrade.canarySelector", upgrade.canarySelector());
    problems.positive("spec.upgrade.drainTimeoutSeconds", upgrade.drainTimeoutSeconds());
    problems.positive("spec.recovery.probeSeconds", spec.recovery().probeSeconds());
    if (spec.driver().mode() == Mode.PREINSTALLED) {
      String never =
          "asks for reboots, which mode Preinstalled never does. Remove it, or choose another mode.";
      problems.require(upgrade.reboot() != NpuPool.Reboot.AUTOMATIC, "spec.upgrade.reboot", never);
      problems.require(
          spec.recovery().policy() == NpuPool.Healing.OFF, "spec.recovery.policy", never);
    }
  }

  private void runtime(NpuCluster.Spec spec) {
    NpuCluster.ContainerRuntime runtime = spec.runtime();
    problems.require(
        !spec.webhook().enabled() || runtime.integration() == NpuCluster.Integration.RUNTIME_CLASS,
        "spec.webhook.enabled",
        "has no class to give. Set runtime.integration to RuntimeClass, or switch it off.");
    problems.require(
        !runtime.editConfig() || runtime.integration() != NpuCluster.Integration.NONE,
        "spec.runtime.editConfig",
        "has nothing to edit. Set runtime.integration to RuntimeClass or CDI, or switch it off.");
    NpuCluster.Containerd containerd = runtime.containerd();
    problems.text("spec.runtime.containerd.configPath", containerd.configPath(), Form.PATH);
    problems.text("spec.runtime.containerd.socket", containerd.socket(), Form.PATH);
    problems.text("spec.runtime.containerd.service", containerd.service(), Form.SERVICE);
    problems.text("spec.runtime.containerd.ascendRuntime", containerd.ascendRuntime(), Form.PATH);
    problems.packages("spec.runtime.packages", runtime.packages(), false);
  }

  private void exporter(NpuCluster.Exporter exporter) {
    problems.text("spec.exporter.image", exporter.image(), Form.IMAGE);
    problems.between("spec.exporter.port", exporter.port(), 1025, 40_000);
    NpuCluster.ServiceMonitor monitor = exporter.serviceMonitor();
    problems.text("spec.exporter.serviceMonitor.namespace", monitor.namespace(), Form.NAMESPACE);
    problems.labels("spec.exporter.serviceMonitor.labels", monitor.labels());
    problems.positive("spec.exporter.serviceMonitor.intervalSeconds", monitor.intervalSeconds());
  }

  private void registry(NpuCluster.Registry registry) {
    problems.each(
        "spec.registry.mirrors",
        registry.mirrors(),
        (field, mirror) -> {
          if (!mirror.from().equals("*")) {
            problems.text(field + ".from", mirror.from(), Form.MIRROR);
          }
          problems.text(field + ".to", mirror.to(), Form.MIRROR);
        });
    texts("spec.registry.pullSecrets", registry.pullSecrets(), Form.SECRET);
  }

  private void budget(NpuCluster.RebootBudget budget) {
    problems.positive("spec.rebootBudget.maxConcurrent", budget.maxConcurrent());
    problems.positive("spec.rebootBudget.maxPerNode", budget.maxPerNode());
    problems.positive("spec.rebootBudget.periodSeconds", budget.periodSeconds());
    problems.positive("spec.rebootBudget.haltAt", budget.haltAt());
    problems.each("spec.rebootBudget.windows", budget.windows(), this::window);
  }

  private void window(String field, NpuCluster.Window window) {
    if (problems.hasAtMost(field + ".days", window.days().size(), DAYS_IN_A_WEEK)) {
      texts(field + ".days", window.days(), Form.DAY);
    }
    problems.text(field + ".start", window.start(), Form.TIME);
    problems.between(field + ".durationMinutes", window.durationMinutes(), 1, MINUTES_IN_A_WEEK);
    problems.require(
        isTimeZone(window.timeZone()),
        field + ".timeZone",
        "is not a time zone. Write one such as UTC or Asia/Shanghai.");
  }

  private void texts(String field, List<String> texts, Form form) {
    problems.each(field, texts, (entry, text) -> problems.text(entry, text, form));
  }

  private static boolean isTimeZone(String name) {
    try {
      ZoneId unused = ZoneId.of(name);
      return true;
    } catch (DateTimeException e) {
      return false;
    }
  }
}
