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
    assertThat(new ClusterPrograms(environment).find("etcd")).isEqualTo(program);
  }
}
