package io.npukit.e2e.operator;

import io.npukit.e2e.Checkout;
import io.npukit.e2e.chart.Manifest;
import io.npukit.testkit.cluster.QemuNode;
import io.npukit.testkit.host.GuestHost;
import io.npukit.testkit.host.PackageFile;
import io.npukit.testkit.host.SimulatedPackage;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A rig's node in a QEMU guest, with the release's image, four chips and no driver. */
final class GuestNode implements BeforeAllCallback, AfterTestExecutionCallback, AfterAllCallback {
  static final String IMAGE = "npukit:" + Manifest.version();
  static final String NPU = "huawei.com/Ascend310P";

  private static final Path ARCHIVE =
      Checkout.ROOT.resolve(
          "distribution/target/release/npukit-%s-image-linux-amd64.tar"
              .formatted(Manifest.version()));

  private static final String BUILD_IMAGE =
      """
      cd /var/tmp/image
      mkdir root/bin
      cp /usr/bin/busybox root/bin/cp
      tar -cf layer.tar -C root .
      echo '{"architecture": "amd64", "os": "linux", "rootfs": {"type": "layers",
        "diff_ids": ["sha256:'$(sha256sum layer.tar | cut -c-64)'"]}}' > config.json
      echo '[{"Config": "config.json", "RepoTags": ["%s"], "Layers": ["layer.tar"]}]' > manifest.json
      tar -c manifest.json config.json layer.tar | ctr -n k8s.io images import -
      rm -r /var/tmp/image
      """;

  private final OperatorRig rig;
  private QemuNode node;
  private GuestHost host;

  /** Register it after the rig. */
  GuestNode(OperatorRig rig) {
    this.rig = rig;
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    if (!Files.exists(ARCHIVE)) {
      throw new IllegalStateException("There is no " + ARCHIVE + ". Run scripts/package.");
    }
    node = QemuNode.bootWithSystemd(rig.plane());
    // On a 910 server the plugin would keep calling hccn_tool, which starves an emulated machine.
    host = GuestHost.prepare(node, "300I-Pro-4");
    node.copyIn(ARCHIVE, "/npukit-image.tar");
    sh("ctr -n k8s.io images import /npukit-image.tar; rm /npukit-image.tar");
  }

  @Override
  public void afterTestExecution(ExtensionContext context) {
    if (context.getExecutionException().isPresent()) {
      System.err.println(node.logTails() + rig.plane().kubectl("get", "events", "-A"));
      System.err.println(
          node.run("tail -n 40 /var/log/pods/*/*/*.log /var/lib/npukit/jobs/*/output").output());
    }
  }

  @Override
  public void afterAll(ExtensionContext context) {
    if (node != null) {
      node.close();
    }
  }

  String name() {
    return node.name();
  }

  String busybox() {
    return node.image();
  }

  GuestHost host() {
    return host;
  }

  /** Runs a script that must succeed, and returns its output. */
  String sh(String script) {
    return node.run("set -e\n" + script).outputOrThrow().strip();
  }

  /** Puts a package on the disk, and returns its {@code packages} list in YAML. */
  String offerOnDisk(SimulatedPackage contents) {
    PackageFile file = rig.write(contents);
    String place = "/opt/" + contents.fileName();
    node.copyIn(file.path(), place);
    return "[{hostPath: %s, sha256: \"%s\"}]".formatted(place, file.sha256());
  }

  /** Gives containerd an image with a driver, and returns its {@code packages} list in YAML. */
  String offerInImage(SimulatedPackage driver) {
    PackageFile file = rig.write(driver);
    String image = "localhost/driver:" + driver.version();
    node.copyIn(file.path(), "/var/tmp/image/root/packages/driver");
    sh(BUILD_IMAGE.formatted(image));
    return "[{image: \"%s\", sha256: \"%s\"}]".formatted(image, file.sha256());
  }
}
