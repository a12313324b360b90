package io.npukit.bridge.kubelet;

import io.npukit.kubelet.CdiSpec;
import io.npukit.node.DriverFile;
import io.npukit.node.Injection;
import io.npukit.node.NodeSnapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a CDI spec on disk equal to the node. Thread-safe. */
public final class CdiFile {
  private static final Logger LOG = LoggerFactory.getLogger(CdiFile.class);
  private static final String DRIVER_LIBRARIES = DriverFile.USUAL_ROOT + "/lib64";

  private final Path file;
  private final Supplier<NodeSnapshot> node;
  private final Function<NodeSnapshot, Optional<CdiSpec>> specOf;
  private final String otherRemedy;
  private @Nullable CdiSpec written;
  private volatile Optional<String> problem = Optional.empty();

  private CdiFile(
      Path hostRoot,
      String name,
      Supplier<NodeSnapshot> node,
      Function<NodeSnapshot, Optional<CdiSpec>> specOf,
      String otherRemedy) {
    // The link from /var/run to /run is often absolute, and would lead out of the host's root.
    Path run = hostRoot.resolve("var/run");
    this.file = (Files.isSymbolicLink(run) ? hostRoot.resolve("run") : run).resolve("cdi/" + name);
    this.node = node;
    this.specOf = specOf;
    this.otherRemedy = otherRemedy;
  }

  /** Returns the spec of the device plugin API, which is written only when CDI is in use. */
  static CdiFile ofGrants(Path hostRoot, Supplier<NodeSnapshot> node) {
    return new CdiFile(
        hostRoot,
        "npukit.json",
        node,
        now ->
            now.setup()
                .filter(it -> it.injection() == Injection.CDI)
                .map(setup -> KubeletViews.cdiSpec(now, setup)),
        ", or use -deviceInjection=nodes");
  }

  /** Returns the spec that {@link ClaimNames#answer} refers to. */
  public static CdiFile ofClaims(Path hostRoot, Supplier<NodeSnapshot> node) {
    return new CdiFile(
        hostRoot,
        "npukit-dra.json",
        node,
        now -> now.setup().map(setup -> KubeletViews.claimSpec(now, setup)),
        "");
  }

  /**
   * Writes the spec if it is new to this process, has changed or is gone, and returns the {@link
   * #problem}.
   */
  public synchronized Optional<String> update() {
    NodeSnapshot now = node.get();
    CdiSpec spec = specOf.apply(now).orElse(null);
    if (spec == null) {
      return problem;
    }
    if (spec.equals(written) && Files.isRegularFile(file)) {
      problem = Optional.empty();
      return problem;
    }
    try {
      spec.writeTo(file);
      written = spec;
      problem = Optional.empty();
      List<DriverFile> mounted = now.setup().orElseThrow().driverFiles();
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
              + "). Mount the host's /var/run/cdi writable"
              + otherRemedy
              + ".";
      if (problem.isEmpty()) {
        LOG.error("{}", text);
      }
      problem = Optional.of(text);
    }
    return problem;
  }

  /** Returns why the last update failed, without touching the disk. */
  public Optional<String> problem() {
    return problem;
  }
}
