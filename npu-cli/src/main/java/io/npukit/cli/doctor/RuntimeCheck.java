package io.npukit.cli.doctor;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import io.npukit.cli.doctor.Finding.Level;
import io.npukit.kube.KubeJson;
import io.npukit.node.Injection;
import io.npukit.plugin.Preview;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Checks that the container engine can do what {@code -deviceInjection} relies on. */
final class RuntimeCheck {
  static final String CDI_SPEC = "/var/run/cdi/npukit.json";
  static final String CLAIM_SPEC = "/var/run/cdi/npukit-dra.json";
  private static final String OR_NODES = ", or use -deviceInjection=nodes.";

  private RuntimeCheck() {}

  static void run(Patient patient, DriverFacts driver, PluginFacts plugin, Findings out)
      throws IOException {
    List<IOException> unread = new ArrayList<>();
    List<Engine> engines = engines(patient, unread::add, out);
    unread.forEach(
        e ->
            out.warning(
                HostFiles.explain(e),
                e instanceof AccessDeniedException
                    ? "Run the doctor as root."
                    : "Correct the file: the engine may not start with it."));
    for (Engine engine : engines) {
      Optional<String> binary = engine.ascendBinary().filter(path -> path.startsWith("/"));
      // In a pod that this runtime has started, it works although it cannot be seen.
      if (binary.isPresent()
          && !startedByAscendRuntime(patient)
          && Stat.of(patient.host(binary.get()), NOFOLLOW_LINKS).isEmpty()) {
        out.add(
            Level.problemIf(engine.ascendIsDefault()),
            engine.describe() + " names the Ascend runtime " + binary.get() + ", which is missing.",
            "Install Ascend Docker Runtime again, or take it out of that file.");
      }
    }
    Injection injection = patient.node().injection();
    boolean byRuntime =
        injection == Injection.RUNTIME
            || (injection == Injection.RUNTIME_WHERE_POSSIBLE && driver.scan().runtimeWorks());
    if (!unread.isEmpty()
        && (injection == Injection.CDI || (byRuntime && !startedByAscendRuntime(patient)))) {
      out.problem(
          "Chips reach containers through the engine's configuration, which could not be read.",
          "See to the file named above, and run the doctor again.");
    } else if (injection == Injection.CDI) {
      cdi(patient, engines, plugin, out);
    } else if (byRuntime) {
      runtime(patient, engines, out);
    } else {
      nodes(patient, engines, driver, out);
    }
  }

  private static List<Engine> engines(
      Patient patient, Consumer<IOException> unreadable, Findings out) {
    List<Engine> engines = new ArrayList<>();
    for (String file : ContainerdConfig.FILES) {
      try {
        ContainerdConfig.read(patient, file, out).ifPresent(engines::add);
      } catch (IOException e) {
        unreadable.accept(e);
      }
    }
    try {
      DockerConfig.read(patient).ifPresent(engines::add);
    } catch (IOException e) {
      unreadable.accept(e);
    }
    return engines;
  }

  private static void nodes(
      Patient patient, List<Engine> engines, DriverFacts driver, Findings out) {
    boolean mounts =
        startedByAscendRuntime(patient) || engines.stream().anyMatch(Engine::ascendIsDefault);
    out.ok(
        "Containers get device nodes, which every engine supports. "
            + (mounts
                ? "The Ascend runtime mounts the driver's libraries."
                : "Pods must mount the driver's libraries themselves."));
    boolean wouldUseRuntime =
        Preview.node(patient.settings(), Map.of("ASCEND_DOCKER_RUNTIME", "True")).injection()
            == Injection.RUNTIME_WHERE_POSSIBLE;
    if (mounts && wouldUseRuntime && driver.scan().runtimeWorks()) {
      out.note("A plugin in a pod would leave the device nodes to that runtime too.");
      pinning(patient, out);
    }
  }

  private static void runtime(Patient patient, List<Engine> engines, Findings out)
      throws IOException {
    Optional<Engine> named =
        engines.stream().filter(engine -> engine.ascendBinary().isPresent()).findFirst();
    if (startedByAscendRuntime(patient) || engines.stream().anyMatch(Engine::ascendIsDefault)) {
      othersWithoutIt(patient, engines, out);
      out.otherwiseOk("The Ascend runtime is the default, and gives containers their chips.");
    } else if (named.isPresent()) {
      out.warning(
          named.get().describe()
              + " has the Ascend runtime, but not as its default, so other pods start without their chips.",
          "Give NPU pods its runtimeClassName, make it the default" + OR_NODES);
    } else if (hasCriO(patient)) {
      out.warning(
          "-deviceInjection=runtime needs the Ascend runtime, and CRI-O's configuration is not checked for it.",
          "Make sure that it is CRI-O's default_runtime" + OR_NODES);
    } else {
      out.problem(
          "-deviceInjection=runtime needs the Ascend runtime, and no configuration of containerd or Docker names it.",
          "Install Ascend Docker Runtime" + OR_NODES);
    }
    pinning(patient, out);
  }

  /** The files do not tell which of several engines the kubelet uses. */
  private static void othersWithoutIt(Patient patient, List<Engine> engines, Findings out) {
    if (!startedByAscendRuntime(patient)) {
      engines.stream()
          .filter(engine -> !engine.ascendIsDefault())
          .forEach(
              engine ->
                  out.warning(
                      "The Ascend runtime is another engine's default, but not that of "
                          + engine.describe()
                          + ".",
                      "If the kubelet uses this one, as `kubectl get nodes -o wide` shows, make it the default there too"
                          + OR_NODES));
    }
  }

  private static boolean hasCriO(Patient patient) throws IOException {
    return Stat.of(patient.host("/etc/crio")).isPresent();
  }

  private static void pinning(Patient patient, Findings out) {
    try {
      if (HostFiles.json(patient.host("/var/lib/kubelet/cpu_manager_state"))
          .filter(state -> KubeJson.text(state, "policyName").equals("static"))
          .isPresent()) {
        out.warning(
            "The kubelet pins CPUs, which can take away the device nodes that only the Ascend runtime has added.",
            "Use -deviceInjection=nodes or cdi.");
      }
    } catch (IOException e) {
      out.note("Cannot tell whether the kubelet pins CPUs: " + HostFiles.explain(e));
    }
  }

  private static void cdi(Patient patient, List<Engine> engines, PluginFacts plugin, Findings out)
      throws IOException {
    List<Engine> able =
        engines.stream().filter(engine -> engine.cdi() != Engine.Cdi.UNSUPPORTED).toList();
    boolean dra = patient.settings().dra();
    String otherwise = dra ? ", or do without -dra." : OR_NODES;
    able.forEach(engine -> cdiIn(engine, otherwise, out));
    if (able.isEmpty() && !hasCriO(patient)) {
      out.add(
          Level.problemIf(!engines.isEmpty()),
          engines.isEmpty()
              ? "No configuration of containerd is visible, so it is not known whether CDI is on."
              : "Only Docker is configured, and the kubelet passes it no CDI devices.",
          "CDI needs containerd 1.7 with enable_cdi = true, containerd 2 or CRI-O. Use one of them"
              + otherwise);
    }
    Path spec = patient.host(dra ? CLAIM_SPEC : CDI_SPEC);
    patient
        .user()
        .cannotWriteIn(requireNonNull(spec.getParent()))
        .ifPresent(
            why ->
                out.problem(
                    "The plugin could not write its CDI spec. " + why,
                    "Make /var/run/cdi a writable folder, and mount it into the plugin's pod."));
    if (plugin.serves() && Stat.of(spec).isEmpty()) {
      out.problem(
          "The running plugin has written no " + spec + ".",
          "Start it with %s, and with the host's /var/run/cdi mounted."
              .formatted(dra ? "-dra=true" : "-deviceInjection=cdi"));
    }
    out.otherwiseOk(
        (able.isEmpty() ? "CRI-O supports CDI" : "CDI is on")
            + ", and the plugin can write "
            + spec
            + ".");
  }

  private static void cdiIn(Engine engine, String otherwise, Findings out) {
    String enable = "Set enable_cdi = true in its CRI section and restart it" + otherwise;
    if (engine.cdi() == Engine.Cdi.OFF) {
      out.problem(engine.describe() + " has CDI turned off.", enable);
    } else if (engine.cdi() == Engine.Cdi.BY_VERSION) {
      out.warning(
          engine.describe()
              + " does not set enable_cdi, so CDI is off unless this is containerd 2.",
          enable);
    }
    if (engine.cdiFolders().stream().noneMatch(folder -> folder.matches("(/var)?/run/cdi/?"))) {
      out.problem(
          engine.describe() + " does not look for CDI specs in /var/run/cdi.",
          "Add that folder to cdi_spec_dirs, and restart it.");
    }
  }

  private static boolean startedByAscendRuntime(Patient patient) {
    return patient.variable("ASCEND_DOCKER_RUNTIME").equals("True");
  }
}
