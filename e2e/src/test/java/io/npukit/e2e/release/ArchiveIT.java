package io.npukit.e2e.release;

import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.plugin.Rig.PATIENCE;
import static io.npukit.e2e.release.MainJob.mapped;
import static io.npukit.e2e.release.Release.expect;
import static io.npukit.e2e.release.Release.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.npukit.e2e.Checkout;
import io.npukit.e2e.plugin.Rig;
import io.npukit.testkit.cluster.ControlPlane;
import io.npukit.testkit.dcmi.SimulatedHccnTool;
import io.npukit.testkit.metrics.Scrape;
import io.npukit.testkit.plugin.PluginProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The x86-64 archive, unpacked far from the checkout, on a host without Java. */
class ArchiveIT {
  @TempDir static Path folder;
  private static Path home;
  private static Path programs;

  @RegisterExtension final Rig rig = new Rig();

  @BeforeAll
  static void unpack() throws Exception {
    home = Release.AMD64.unpackArchive(folder.resolve("an admin's $folder"));
    programs = Files.createDirectory(folder.resolve("programs"));
    // The last two are for the stand-in of hccn_tool.
    for (String name : "readlink uname stat cat dirname sleep".split(" ", -1)) {
      Files.createSymbolicLink(programs.resolve(name), Path.of("/usr/bin", name));
    }
  }

  @BeforeEach
  void leaveNoJavaAndNoPlaceToUnpackJna() throws Exception {
    rig.node("910-8")
        .environment
        .putAll(
            Map.of(
                "PATH", programs.toString(),
                "JAVA_HOME", "/no/java",
                "JAVA_OPTS", "-Djna.tmpdir=/proc/none -Djava.io.tmpdir=/proc/none -Xshare:on"));
  }

  @Test
  void thePluginRunsOnItsOwnRuntimeAndTheHostsCLibrary() throws Exception {
    PluginProcess plugin = MainJob.serve(rig, home);

    assertThat(mapped(plugin, "libjvm.so"))
        .containsExactly(home.resolve("runtime/lib/server/libjvm.so"));
    assertThat(mapped(plugin, "libjnidispatch.so"))
        .containsExactly(home.resolve("lib/native/linux-x86-64/libjnidispatch.so"));
    assertThat(mapped(plugin, "libc.so.6")).singleElement().matches(it -> !it.startsWith(home));
    assertThat(plugin.output()).doesNotContain("JNA");
    plugin.signal(PluginProcess.Signal.TERM);
    assertThat(plugin.awaitExit(PATIENCE)).isZero();
  }

  @Test
  void theRuntimeHasAllThatSealingAndTheApiServerNeed() throws Exception {
    try (ControlPlane plane = ControlPlane.start()) {
      plane.apply("{apiVersion: v1, kind: Node, metadata: {name: node1}}");
      // This cluster lacks the operator and its CRDs, as it does while a mirror is being filled.
      assertThat(
              expect(
                      0,
                      rig.environment,
                      home.resolve("bin/npukit"),
                      "plan",
                      "--images",
                      "--kubeconfig=" + plane.kubeconfig(),
                      "-f=" + Checkout.ROOT.resolve("deploy/examples/two-pools.yaml"))
                  .lines())
          .contains("npukit:" + Release.VERSION);
      rig.environment.put("NODE_NAME", "node1");
      command("cert-importer", "-n", "-kubeConfig=" + plane.kubeconfig());

      MainJob.serve(rig, home);

      await()
          .atMost(PATIENCE)
          .ignoreExceptions()
          .until(
              () -> command("npukit", "status", "--cluster", "-kubeConfig=" + plane.kubeconfig()),
              faults -> faults.contains("Ascend910-3"));
    }
  }

  @Test
  void onLibrariesTooOldForTheRuntimeItUsesItsOwnAndStillStartsChildrenAndItself()
      throws Exception {
    Path old = Files.createDirectory(rig.root.resolve("old"));
    run("gcc", "-shared", "-xc", "/dev/null", "-o", old.resolve("libstdc++.so.6"));
    rig.environment.merge("LD_LIBRARY_PATH", old.toString(), (driver, more) -> driver + ":" + more);
    SimulatedHccnTool.install(rig.root);

    PluginProcess plugin = MainJob.serve(rig, home);

    assertThat(mapped(plugin, "libc.so.6"))
        .containsExactly(home.resolve("runtime/glibc/libc.so.6"));
    int port = Rig.portOf(plugin);
    await().atMost(PATIENCE).until(() -> !Scrape.of(port).find("npu_chip_link_speed").isEmpty());
    assertThat(command("npukit", "doctor", "-trustOwner=" + rig.library.owner()))
        .contains("Atlas 800 training server");

    command("npukit", "pause");
    assertThat(mapped(plugin, "libdcmi.so")).isEmpty();
    command("npukit", "resume");
    rig.kubelet.awaitAllocatable(NPU, 7);
    assertThat(mapped(plugin, "libdcmi.so")).hasSize(1);
  }

  @Test
  void theOtherArchitecturesArchiveSaysWhichOneToUse() throws Exception {
    Path other = Release.ARM64.unpackArchive(rig.root.resolve("other"));
    // On a host that is set up to emulate ARM64, the runtime would simply work.
    Files.write(other.resolve("runtime/lib/libjli.so"), new byte[0]);

    assertThat(expect(1, rig.environment, other.resolve("bin/npu-exporter"), "-version"))
        .contains("is for aarch64", "machine is x86_64", "other archive");
  }

  private String command(String launcher, String... words) throws Exception {
    Stream<String> start = Stream.of(home.resolve("bin").resolve(launcher).toString());
    Stream<String> rest = Stream.concat(Stream.of(words), Stream.of("-hostRoot=" + rig.root));
    return expect(0, rig.environment, Stream.concat(start, rest).toArray());
  }
}
