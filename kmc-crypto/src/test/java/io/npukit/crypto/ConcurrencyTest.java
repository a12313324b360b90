package io.npukit.crypto;

import static io.npukit.crypto.Host.FILE;
import static io.npukit.crypto.Host.NEW;
import static io.npukit.crypto.Host.OLD;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(CapturedLog.class)
@Timeout(180)
class ConcurrencyTest {
  private static final int WRITERS = 3;
  private static final int ROUNDS = 10;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Process> children = new ArrayList<>();
  private Host host;

  /** A writer in a JVM of its own. It says "ready", and goes on when its input ends. */
  static final class Child {
    private Child() {}

    public static void main(String[] arguments) throws Exception {
      Path root = Path.of(arguments[0]);
      if (arguments[1].equals("hang")) {
        Vault.builder(root)
            .steps(
                (step, path) -> {
                  if (step.equals("rename") && path.toString().endsWith(".backup")) {
                    waitForParent();
                  }
                })
            .build()
            .store(FILE, NEW);
      } else {
        waitForParent();
        write(root, arguments[1]);
      }
    }

    private static void waitForParent() throws IOException {
      System.out.println("ready");
      System.in.readAllBytes();
    }
  }

  @BeforeEach
  void makeHost(@TempDir Path root) {
    host = new Host(root);
  }

  @AfterEach
  void stopAll() throws InterruptedException {
    threads.shutdownNow();
    for (Process child : children) {
      child.destroyForcibly().waitFor();
    }
  }

  @Test
  void processesThatImportAndRotateAtOnceLoseNothing() throws Exception {
    for (int index = 0; index < WRITERS; index++) {
      start("writer" + index);
    }
    List<Future<?>> writers = new ArrayList<>();
    for (Process child : children) {
      writers.add(
          threads.submit(
              () -> {
                child.getOutputStream().close();
                String output = new String(child.getInputStream().readAllBytes(), UTF_8);
                return assertThat(child.waitFor()).as(output).isZero();
              }));
    }
    readUntilDone(writers);
  }

  @Test
  void threadsWithAVaultEachLoseNothing() throws Exception {
    List<Future<?>> writers = new ArrayList<>();
    for (int index = 0; index < WRITERS; index++) {
      String name = "writer" + index;
      writers.add(
          threads.submit(
              () -> {
                write(host.root(), name);
                return null;
              }));
    }
    readUntilDone(writers);
  }

  @Test
  void aStuckWriterHoldsUpNoReaderAndItsDeathFreesTheLock() throws Exception {
    host.vault().store(FILE, OLD);
    Process stuck = start("hang");
    Map<Path, String> halfway = host.snapshot();

    assertThat(host.vault().load(FILE)).contains(NEW);
    assertThat(host.snapshot()).isEqualTo(halfway);

    stuck.destroyForcibly().waitFor();
    host.vault().store(FILE, OLD);
    assertThat(host.vault().load(FILE)).contains(OLD);
    assertThat(host.snapshot()).hasSize(5);
  }

  private static void write(Path root, String name) throws VaultException {
    Vault vault = Vault.builder(root).build();
    for (int round = 0; round < ROUNDS; round++) {
      vault.store(FILE, Secret.ofUtf8(name + " round " + round));
      vault.store(new SealedFile(name, "own"), Secret.ofUtf8("round " + round));
      if (round % 2 == 0) {
        vault.rotateMasterKey();
      } else {
        vault.rotateRootKey();
      }
    }
  }

  private void readUntilDone(List<Future<?>> writers) throws Exception {
    Vault vault = host.vault();
    boolean imported = false;
    while (!writers.stream().allMatch(Future::isDone)) {
      Optional<Secret> content = vault.load(FILE);
      imported |= content.isPresent();
      if (imported) {
        assertThat(content.orElseThrow().revealUtf8()).matches("writer\\d round \\d");
      }
    }
    for (Future<?> writer : writers) {
      writer.get();
    }
    assertThat(imported).isTrue();
    assertThat(vault.describe().masterKeys()).hasSize(1 + WRITERS * ROUNDS);
    assertThat(vault.load(FILE).orElseThrow().revealUtf8()).endsWith("round 9");
    for (int index = 0; index < WRITERS; index++) {
      assertThat(vault.load(new SealedFile("writer" + index, "own")))
          .contains(Secret.ofUtf8("round 9"));
    }
  }

  private Process start(String job) throws IOException {
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Child.class.getName(),
                host.root().toString(),
                job)
            .redirectErrorStream(true)
            .start();
    children.add(child);
    assertThat(child.inputReader(UTF_8).lines().anyMatch("ready"::equals))
        .as("the child started")
        .isTrue();
    return child;
  }
}
