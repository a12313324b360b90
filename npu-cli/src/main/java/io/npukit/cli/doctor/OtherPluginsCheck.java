package io.npukit.cli.doctor;

import io.npukit.bridge.kubelet.ClaimNames;
import io.npukit.cli.doctor.Finding.Level;
import io.npukit.kubelet.KubeletCheckpoint;
import io.npukit.kubelet.SocketProbe;
import io.npukit.plugin.Preview;
import io.npukit.plugin.Rivals;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.NameCustomization;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Looks for a second plugin that could hand out the same chips. */
final class OtherPluginsCheck {
  private static final String DOMAIN = "huawei.com/";

  private static final Pattern ASCEND = Pattern.compile("(?i).*(ascend|davinci).*|v?npu\\b.*");
  private static final String STOP =
      "Run one plugin on these chips: drain the node, and stop the other, such as HAMi's ascend-device-plugin.";

  private OtherPluginsCheck() {}

  static void run(Patient patient, PluginFacts plugin, Findings out) throws IOException {
    for (Path socket : HostFiles.list(patient.kubelet().devicePlugins(), "*.sock")) {
      String name = String.valueOf(socket.getFileName()).replaceFirst("\\.sock$", "");
      if (ASCEND.matcher(name).matches()) {
        probe(patient, plugin, socket, Rivals.sharesName(name), out);
      }
    }
    Path dra = patient.kubelet().draSocket(ClaimNames.DRIVER);
    if (Files.isDirectory(dra.resolveSibling("."))) {
      probe(patient, plugin, dra, true, out);
    }
    checkpoint(patient, out);
    if (out.list().isEmpty()) {
      out.ok("No other plugin serves these chips.");
    }
  }

  private static void probe(
      Patient patient, PluginFacts plugin, Path socket, boolean ourName, Findings out) {
    try {
      if (SocketProbe.hasListener(socket)) {
        listener(patient, plugin, socket, ourName, out);
      }
    } catch (IOException e) {
      out.warning(
          "Cannot tell whether a plugin listens on " + socket + ": " + HostFiles.explain(e),
          "Run the doctor as root.");
    }
  }

  private static void listener(
      Patient patient, PluginFacts plugin, Path socket, boolean ourName, Findings out) {
    String file = "/" + socket.getFileName();
    boolean complains =
        plugin.status().filter(status -> status.plugin().problem().contains(file)).isPresent();
    boolean mayBeOurs = plugin.trouble().isPresent() || (plugin.serves() && !complains);
    if (ourName && mayBeOurs && !SocketProbe.isForeign(socket)) {
      return;
    }
    String found =
        "Another process listens on %s (%s).".formatted(socket, SocketProbe.holder(socket));
    if (!ourName) {
      out.problem(found + " Two plugins can give one chip to two pods.", STOP);
    } else if (patient.settings().observeOnly()) {
      out.note(found + " An observer runs beside it.");
    } else {
      // Before a swap, the vendor's plugin is expected to run.
      boolean beforeSwap = patient.line().isPresent() && plugin.status().isEmpty();
      out.add(
          Level.problemIf(!beforeSwap),
          found,
          "Stop that device plugin; ours stays unready until then. Running pods keep their chips.");
    }
  }

  private static void checkpoint(Patient patient, Findings out) {
    Path file = patient.kubelet().checkpoint();
    try {
      Predicate<String> foreign = foreignResources(patient);
      Set<String> held = new TreeSet<>();
      KubeletCheckpoint.read(file).stream()
          .map(KubeletCheckpoint.Entry::resourceName)
          .filter(foreign)
          .forEach(held::add);
      for (String resource :
          KubeletCheckpoint.registeredResources(file).stream().filter(foreign).toList()) {
        held.remove(resource);
        out.problem(
            "The kubelet's checkpoint lists devices of "
                + resource
                + ", which another Ascend plugin offers or did until lately.",
            STOP);
      }
      held.forEach(
          resource ->
              out.warning(
                  "The kubelet's checkpoint has a pod with "
                      + resource
                      + ", from another Ascend plugin. We would count its chips as free.",
                  "Make sure that those pods have ended."));
    } catch (NoSuchFileException e) {
      // The kubelet writes it when the first plugin registers.
    } catch (IOException e) {
      out.explained(
          Level.WARNING,
          e instanceof AccessDeniedException ? HostFiles.explain(e) : e.getMessage(),
          "Run the doctor as root.");
    }
  }

  private static Predicate<String> foreignResources(Patient patient) {
    Set<String> renamed = new HashSet<>();
    try {
      NameCustomization names = Preview.names(patient.settings().hostRoot());
      Stream.of("Ascend310", "Ascend310P", "Ascend910")
          .forEach(type -> renamed.add(names.apply(new DeviceType(type)).resource()));
    } catch (IOException e) {
      // The plugin check reports that file.
    }
    return resource ->
        resource.startsWith(DOMAIN)
            && !renamed.contains(resource)
            && ASCEND.matcher(resource.substring(DOMAIN.length())).matches()
            && !Rivals.sharesName(resource.substring(DOMAIN.length()));
  }
}
