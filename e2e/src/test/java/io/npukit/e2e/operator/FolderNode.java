package io.npukit.e2e.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Json;
import io.npukit.operator.api.Part;
import io.npukit.testkit.host.HostFolder;
import io.npukit.testkit.kubelet.Registration;
import io.npukit.testkit.kubelet.StandInKubelet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A node whose host is a folder. The agent, discovery and checks really run, from their pods'
 * commands. The plugin, the exporter and NPU jobs only keep a device open, unless asked to run.
 */
public final class FolderNode extends SimulatedNode {
  private final HostFolder host;
  private final Map<Part, Program> programs = new ConcurrentHashMap<>();
  private final Set<Part> real = ConcurrentHashMap.newKeySet();
  private Optional<StandInKubelet> kubelet = Optional.empty();

  FolderNode(OperatorRig rig, String name, HostFolder host) {
    super(rig, name);
    this.host = host;
    real.addAll(List.of(Part.AGENT, Part.CHECK));
  }

  public HostFolder host() {
    return host;
  }

  /** Has the pods of the plugin or the exporter really run, from their next start. */
  public synchronized FolderNode reallyRun(Part part) {
    if (kubelet.isEmpty()) {
      kubelet = Optional.of(Api.unchecked(() -> StandInKubelet.start(host.root())));
    }
    real.add(part);
    return this;
  }

  /** Returns what a plugin that really runs registers with. */
  public synchronized StandInKubelet kubelet() {
    return kubelet.orElseThrow();
  }

  /** Returns the output of all that has run for such pods. */
  public String log(Part part) {
    return program(part).log();
  }

  /** Sends the agent SIGKILL. An installer runs on, and the container restarts after a second. */
  public void killAgent() {
    program(Part.AGENT).kill();
  }

  @Override
  public String bootId() {
    return host.bootId();
  }

  @Override
  public Optional<String> loadedVersion() {
    return host.loadedVersion();
  }

  @Override
  public List<String> journal(String start) {
    return host.journal(start);
  }

  @Override
  JsonObject nodeInfo() {
    return Json.object(
        "architecture",
        host.read("/proc/sys/kernel/arch").startsWith("aarch64") ? "arm64" : "amd64",
        "kernelVersion",
        host.read("/proc/sys/kernel/osrelease").strip());
  }

  @Override
  Container start(ContainerSpec container) {
    Optional<Part> part =
        ContainerSpec.partOf(container.pod())
            .filter(each -> real.contains(each) || (each == Part.DISCOVERY && container.init()));
    Path device = host.path("/dev/davinci_manager");
    if (part.isPresent()) {
      return new ProcessContainer(program(part.get()), container, host, rig.accounts());
    } else if (container.is(Part.FETCH)) {
      return fetch(container);
    } else if (container.holdsDriver() && Files.exists(device)) {
      return Container.holding(Api.unchecked(() -> Files.newInputStream(device)));
    }
    return container.init() ? Container.ended(0, "") : Container.holding(() -> {});
  }

  @Override
  boolean hasHandler(String handler) {
    return Pattern.compile("(?m)^[^#]*runtimes[\"']?\\.[\"']?" + Pattern.quote(handler) + "\\b")
        .matcher(host.runningContainerdConfig())
        .find();
  }

  @Override
  Optional<String> missingVolume(JsonObject pod) {
    for (JsonElement volume : KubeJson.items(pod, "spec", "volumes")) {
      String path = KubeJson.text(volume, "hostPath", "path");
      String type = KubeJson.text(volume, "hostPath", "type");
      if (type.equals("DirectoryOrCreate") && !Files.isDirectory(host.path(path))) {
        Api.unchecked(() -> Files.createDirectories(host.path(path)));
      } else if (!type.isEmpty() && !type.endsWith("OrCreate") && !Files.exists(host.path(path))) {
        return Optional.of(path);
      }
    }
    return Optional.empty();
  }

  @Override
  Map<String, Integer> devices() {
    if (real.contains(Part.PLUGIN)) {
      return kubelet().registrations().stream()
          .map(Registration::resourceName)
          .distinct()
          .collect(Collectors.toMap(resource -> resource, kubelet()::allocatable));
    }
    return host.library().machine().chips().stream()
        .map(
            chip -> "huawei.com/Ascend" + (chip.family().startsWith("310") ? chip.family() : "910"))
        .collect(Collectors.toMap(resource -> resource, resource -> 1, Integer::sum));
  }

  @Override
  boolean rebootRequested() {
    return host.rebootRequested();
  }

  /** An installer may have left its parent, but it has this host's folder in its environment. */
  @Override
  void powerOff() {
    String mark = "\0NPUKIT_HOST_ROOT=" + host.root() + "\0";
    ProcessHandle.allProcesses()
        .filter(process -> ("\0" + environmentOf(process)).contains(mark))
        .forEach(ProcessHandle::destroyForcibly);
  }

  @Override
  void boot() {
    host.reboot();
  }

  @Override
  boolean work() {
    return true;
  }

  @Override
  String logs() {
    StringBuilder text =
        new StringBuilder(Diagnosis.tail("journal", String.join("\n", host.journal())));
    programs.forEach((part, program) -> text.append(Diagnosis.tail(part.word(), program.log())));
    return text.toString();
  }

  @Override
  synchronized void close() {
    super.close();
    kubelet.ifPresent(StandInKubelet::close);
    host.close();
  }

  private Program program(Part part) {
    return programs.computeIfAbsent(part, unused -> new Program());
  }

  private Container fetch(ContainerSpec container) {
    List<String> words = container.commandLine();
    Optional<Path> file = rig.registry().file(container.image(), words.get(words.size() - 2));
    Optional<String> target = container.onHost(words.get(words.size() - 1));
    if (!words.get(0).matches("(.*/)?cp") || file.isEmpty() || target.isEmpty()) {
      return Container.ended(1, words + ": No such file or directory");
    }
    Api.unchecked(
        () -> Files.copy(file.get(), host.path(target.get()), StandardCopyOption.REPLACE_EXISTING));
    return Container.ended(0, "");
  }

  private static String environmentOf(ProcessHandle process) {
    try {
      return new String(Files.readAllBytes(Path.of("/proc/" + process.pid(), "environ")), UTF_8);
    } catch (IOException e) {
      return ""; // It has ended, or is another user's.
    }
  }
}
