package io.npukit.bridge.kubelet;

import io.npukit.kubelet.CdiSpec;
import io.npukit.node.ContainerSetup;
import io.npukit.node.DriverFile;
import io.npukit.node.Injection;
import io.npukit.node.NodeSnapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the CDI spec on disk equal to the node, when CDI is in use. Thread-safe. */
final class CdiFile {
  private static final Logger LOG = LoggerFactory.getLogger(CdiFile.class);
  private static final String DRIVER_LIBRARIES = DriverFile.USUAL_ROOT + "/lib64";

  private final Path file;
  private final Supplier<NodeSnapshot> node;
  private @Nullable CdiSpec written;
  private volatile Optional<String> problem = Optional.empty();

  CdiFile(Path hostRoot, Supplier<NodeSnapshot> node) {
    // The link from /var/run to /run is often absolute, and would lead out of the host's root.
    Path run = hostRoot.resolve("var/run");
    this.file =
        (Files.isSymbolicLink(run) ? hostRoot.resolve("run") : run).resolve("cdi/npukit.json");
    this.node = node;
  }

  /** Writes the spec if it is new to this process, has changed or is gone. */
  synchronized Optional<String> update() {
    NodeSnapshot now = node.get();
    Optional<ContainerSetup> setup = now.setup().filter(it -> it.injection() == Injection.CDI);
    if (setup.isEmpty()) {
      return problem;
    }
    CdiSpec spec = KubeletViews.cdiSpec(now, setup.get());
    if (spec.equals(written) && Files.isRegularFile(file)) {
      problem = Optional.empty();
      return problem;
    }
    try {
      spec.writeTo(file);
      written = spec;
      problem = Optional.empty();
      List<DriverFile> mounted = setup.get().driverFiles();
      LOG.info(
          "Wrote the CDI spec {}, which mounts {}.",
          file,
          mounted.stream().map(DriverFile::hostPath).toList());
      if (mounted.stream().map(DriverFile::containerPath).noneMatch(DRIVER_LIBRARIES::equals)) {
        LOG.warn(
            "The plugin cannot see {}, so pods get no driver libraries. Mount it into the plugin's"
                + " pod, point -hostRoot at the host's root, or name its folder with -driverRoot.",
            DRIVER_LIBRARIES);
      }
    } catch (IOException e) {
      String text =
          "Cannot write the CDI spec "
              + file
              + " ("
              + e
              + "). Mount the host's /var/run/cdi writable, or use -deviceInjection=nodes.";
      if (problem.isEmpty()) {
        LOG.error("{}", text);
      }
      problem = Optional.of(text);
    }
    return problem;
  }

  /** Returns why the last update failed, without touching the disk. */
  Optional<String> problem() {
    return problem;
  }
}
