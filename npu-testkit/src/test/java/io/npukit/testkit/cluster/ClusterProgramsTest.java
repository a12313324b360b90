package io.npukit.testkit.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterProgramsTest {
  @TempDir Path folder;

  @Test
  void prefersTheNamedFolderThenTheNamedCacheThenTheHomeFolder() throws IOException {
    Map<String, String> environment = new HashMap<>(Map.of("NPUKIT_CLUSTER_BIN", ""));

    environment.put("HOME", folder.toString());
    assertFinds(environment, ".cache/npukit/tools/bin/etcd");
    environment.put("NPUKIT_CACHE", folder.resolve("cache").toString());
    assertFinds(environment, "cache/tools/bin/etcd");
    environment.put("NPUKIT_CLUSTER_BIN", folder.resolve("own").toString());
    assertFinds(environment, "own/etcd");
  }

  @Test
  void aNamedReleaseSuppliesTheKubeletButNotEtcd() throws IOException {
    Map<String, String> environment =
        Map.of("NPUKIT_CACHE", folder.toString(), "NPUKIT_KUBERNETES", "1.20.1");

    assertFinds(environment, "kubernetes-1.20.1/bin/kubelet");
    assertFinds(environment, "tools/bin/etcd");
  }

  @Test
  void aNamedReleaseNeverFallsBackToTheDefaultOne() throws IOException {
    assertFinds(Map.of("NPUKIT_CACHE", folder.toString()), "tools/bin/kubelet");
    ClusterPrograms programs =
        new ClusterPrograms(
            Map.of("NPUKIT_CACHE", folder.toString(), "NPUKIT_KUBERNETES", "1.20.1"));

    assertThatThrownBy(() -> programs.find("kubelet"))
        .hasMessageContainingAll("kubernetes-1.20.1/bin/kubelet", "kubernetes-node=1.20.1");
  }

  @Test
  void saysHowToInstallWhatIsMissing() {
    ClusterPrograms programs = new ClusterPrograms(Map.of("NPUKIT_CACHE", folder.toString()));

    assertThatThrownBy(() -> programs.find("kubelet"))
        .hasMessageContainingAll("kubelet", folder + "/tools/bin", "micromamba create");
    assertThatThrownBy(() -> programs.findOnPath("absent-program", "its-package"))
        .hasMessageContainingAll("absent-program", "apt-get install its-package");
  }

  private void assertFinds(Map<String, String> environment, String path) throws IOException {
    Path program = folder.resolve(path);
    Files.createDirectories(program.getParent());
    Files.setPosixFilePermissions(
        Files.createFile(program), PosixFilePermissions.fromString("rwx------"));
    assertThat(new ClusterPrograms(environment).find(program.getFileName().toString()))
        .isEqualTo(program);
  }
}
