package io.npukit.e2e.operator;

import io.npukit.e2e.metrics.FreePort;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Part;
import io.npukit.testkit.host.HostFolder;
import io.npukit.testkit.plugin.PluginProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A container's own command, run from the distribution against a host's folder. */
final class ProcessContainer implements Container {
  private static final String IN_IMAGE = "/opt/npukit/bin/";

  private final PluginProcess process;
  private final Path message;

  ProcessContainer(Program program, ContainerSpec spec, HostFolder host, Accounts accounts) {
    message = Api.unchecked(() -> Files.createTempFile(accounts.folder(), "message", ""));
    List<String> words = spec.commandLine();
    if (!words.get(0).startsWith(IN_IMAGE)) {
      throw new IllegalArgumentException("The image has no program " + words.get(0));
    }
    List<String> command = new ArrayList<>();
    command.add(Program.BIN.resolve(words.get(0).substring(IN_IMAGE.length())).toString());
    words.stream()
        .skip(1)
        .filter(word -> !word.matches("-enterHost(=true)?|-hostRoot=.*"))
        .map(word -> outsideThePod(word, spec))
        .forEach(command::add);
    command.add("-hostRoot=" + host.root());
    if (spec.is(Part.AGENT) || spec.is(Part.PLUGIN)) {
      command.add("-kubeConfig=" + accounts.kubeconfigOf(spec.pod()));
    }
    if (host.library().owner() != 0 && !spec.is(Part.DISCOVERY)) {
      command.add("-trustOwner=" + host.library().owner());
    }
    Map<String, String> environment = spec.environment();
    environment.remove("LD_LIBRARY_PATH");
    process = program.run(command, environment);
  }

  @Override
  public Optional<Exit> exit() {
    return process.isAlive()
        ? Optional.empty()
        : Api.unchecked(
            () ->
                Optional.of(
                    new Exit(process.awaitExit(OperatorRig.PATIENCE), Files.readString(message))));
  }

  @Override
  public void terminate() {
    handle().ifPresent(ProcessHandle::destroy);
  }

  @Override
  public void kill() {
    handle().ifPresent(ProcessHandle::destroyForcibly);
    Api.unchecked(() -> process.awaitExit(OperatorRig.PATIENCE));
  }

  private Optional<ProcessHandle> handle() {
    return process.isAlive() ? ProcessHandle.of(process.pid()) : Optional.empty();
  }

  /** All nodes share this machine's ports, and may listen only on loopback. */
  private String outsideThePod(String word, ContainerSpec spec) {
    if (word.equals("-output=" + KubeJson.text(spec.container(), "terminationMessagePath"))) {
      return "-output=" + message;
    } else if (word.startsWith("-output=")) {
      throw new IllegalArgumentException(word + " is not where the termination message is read");
    }
    return word.replaceFirst("^(-\\w+Address)=.*", "$1=127.0.0.1:0")
        .replaceFirst("^-ip=.*", "-ip=127.0.0.1")
        .replaceFirst("^-port=.*", "-port=" + Api.unchecked(FreePort::find));
  }
}
