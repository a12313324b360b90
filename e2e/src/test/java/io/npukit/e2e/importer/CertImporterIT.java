package io.npukit.e2e.importer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.npukit.crypto.Vault;
import io.npukit.crypto.kubeconfig.KubeConfigStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The packaged {@code cert-importer}. */
class CertImporterIT {
  private Host host;

  @BeforeEach
  void makeAHost(@TempDir Path folder) throws IOException {
    host = new Host(folder);
  }

  @AfterEach
  void endItsProcesses() {
    host.close();
  }

  @ParameterizedTest
  @CsvSource({"someone,9000:9000", "hwMindX,1200:1300"})
  void rootGivesTheFilesToTheServiceAndOthersKeepThem(String user, String service)
      throws Exception {
    Files.createDirectory(host.root.resolve("etc"));
    Files.writeString(host.root.resolve("etc/passwd"), user + ":x:1200:1300::/:\n");
    String caller = owner(input("new"));
    boolean root = caller.startsWith("0:");

    Host.Result result = host.start("-kubeConfig=new.conf", "-cpt=dp").succeed();

    assertThat(result.out()).isEmpty();
    assertThat(result.err().contains("Not running as root")).isEqualTo(!root);
    assertThat(host.work).isEmptyDirectory();
    for (Path path : Host.tree(host.root.resolve("etc/mindx-dl"))) {
      assertThat(owner(path)).as("%s", path).isEqualTo(root ? service : caller);
      assertThat(mode(path)).as("%s", path).matches(Files.isDirectory(path) ? "rwx-{6}" : "r.-{7}");
    }
    for (Path sealed : store().paths()) {
      assertThat(mode(sealed)).isEqualTo("r--------");
    }
    Path log = host.root.resolve("var/log/mindx-dl/cert-importer/cert-importer.log");
    assertThat(log).content().contains("(uid " + caller.split(":", -1)[0]);
    assertThat(List.of(owner(log), mode(log), mode(log.getParent())))
        .containsExactly(caller, "rw-r-----", "rwxr-x---");
    assertThat(mode(host.root.resolve("var/log/mindx-dl"))).isEqualTo("rwxr-xr-x");
  }

  @Test
  void standardInputIsReadInTheWorkingDirectoryByAJvmThatDumpsNothing() throws Exception {
    Path token = host.write("token", "abc\n");
    Host.Run run = host.start("-kubeConfig=-");
    await().atMost(Duration.ofMinutes(1)).until(() -> Files.size(run.err()) > 0);
    Path process = Path.of("/proc/" + run.process().pid());
    assertThat(Files.readString(process.resolve("limits")))
        .containsPattern("Max core file size +0 +0 ");
    assertThat(Files.readString(process.resolve("cmdline")))
        .contains("-XX:+DisableAttachMechanism", "-XX:-HeapDumpOnOutOfMemoryError");

    run.process()
        .getOutputStream()
        .write(Host.kubeConfig("piped", "tokenFile: token").getBytes(UTF_8));

    assertThat(run.succeed().err()).contains("Left behind " + token.toRealPath());
    assertThat(token).hasContent("abc");
    assertThat(host.start("-show").succeed().out())
        .startsWith("Server:")
        .contains("https://piped.invalid")
        .doesNotContain("[INFO]", "[WARN]");
  }

  @Test
  void theStatusTellsFlagsFromFailures() throws Exception {
    assertThat(host.start("-version").succeed().out()).startsWith("cert-importer version: v0.");
    assertThat(host.start("-cpt=ne").finish().status()).isEqualTo(2);
    Host.Result nothing = host.start("-show").finish();
    assertThat(nothing.status()).isEqualTo(1);
    assertThat(nothing.out()).isEmpty();
    assertThat(nothing.err()).contains("Nothing is stored");
  }

  @Test
  void rotationSealsTheSameImportAgain() throws Exception {
    host.start("-kubeConfig=" + input("kept")).succeed();
    Path sealed = store().paths().get(0);
    byte[] before = Files.readAllBytes(sealed);
    String owner = owner(sealed);

    assertThat(host.start("-updateMk", "-updateRk").succeed().err())
        .contains("Rotated the root key");

    assertThat(Files.readAllBytes(sealed)).isNotEqualTo(before);
    assertThat(owner(sealed)).isEqualTo(owner);
    assertThat(stored()).isEqualTo("kept");
  }

  @Test
  void ofTwoFirstImportsAtOnceOneIsStored() throws Exception {
    List<Path> inputs = List.of(input("a"), input("b"));
    List<Host.Run> runs =
        List.of(host.start("-kubeConfig=a.conf"), host.start("-kubeConfig=b.conf"));

    for (int i = 0; i < 2; i++) {
      Host.Result result = runs.get(i).finish();
      if (result.status() != 0) {
        assertThat(result.err()).contains("Another import");
      }
      assertThat(Files.exists(inputs.get(i))).isEqualTo(result.status() != 0);
    }
    assertThat(host.work.resolve(stored() + ".conf")).isIn(inputs).doesNotExist();
  }

  @Test
  void aKillLeavesTheOldImportAndTheInputOrElseTheNewImport() throws Exception {
    host.start("-kubeConfig=" + input("first")).succeed();
    Host.Run timed = underWay("-kubeConfig=" + input("old"));
    long start = System.nanoTime();
    timed.succeed();
    long span = System.nanoTime() - start;
    Random random = new Random(20);
    int killed = 0;

    for (int round = 0; round < 10; round++) {
      String old = stored();
      String name = "round-" + round;
      Path input = input(name);
      String content = Files.readString(input);
      Host.Run run = underWay("-kubeConfig=" + input);
      // The square root favours the end, where the writes are.
      long delay = round == 0 ? 0 : (long) (span * Math.sqrt(random.nextDouble()));
      run.process().waitFor(delay, TimeUnit.NANOSECONDS);
      run.process().destroyForcibly();
      killed += run.finish().status() == 137 ? 1 : 0;

      String now = stored();
      assertThat(now).isIn(old, name);
      if (now.equals(old) || Files.exists(input)) {
        assertThat(input).hasContent(content);
      }
    }

    assertThat(killed).isPositive();
    host.start("-kubeConfig=" + input("last")).succeed();
    assertThat(stored()).isEqualTo("last");
  }

  /** Returns once the JVM is up, and has logged its first line. */
  private Host.Run underWay(String flag) throws IOException {
    Host.Run run = host.start(flag);
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(5))
        .until(() -> Files.size(run.err()) > 0);
    return run;
  }

  private Path input(String name) throws IOException {
    return host.write(name + ".conf", Host.kubeConfig(name, "token: for-" + name));
  }

  private KubeConfigStore store() {
    return new KubeConfigStore(Vault.builder(host.root).build(), host.root);
  }

  private String stored() throws Exception {
    return store().load().orElseThrow().server().getHost().replace(".invalid", "");
  }

  private static String owner(Path path) throws IOException {
    return Files.getAttribute(path, "unix:uid") + ":" + Files.getAttribute(path, "unix:gid");
  }

  private static String mode(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }
}
