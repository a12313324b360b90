package io.npukit.crypto;

import static io.npukit.crypto.Host.FILE;
import static io.npukit.crypto.Host.NEW;
import static io.npukit.crypto.Host.OLD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.npukit.crypto.VaultException.Kind;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Stops or fails each operation at each of its write steps. */
@ExtendWith(CapturedLog.class)
class CrashTest {
  private static final Secret LATER = Secret.ofUtf8("later");

  enum Operation {
    FIRST_IMPORT,
    LATER_IMPORT,
    MASTER_ROTATION,
    ROOT_ROTATION,
    MOVE_TO_OUTSIDE_KEY
  }

  enum Fault {
    KILL,
    FAIL_ONCE,
    FAIL_FROM_THEN_ON
  }

  /** Passes every handler for IOException, so nothing is cleaned up. */
  private static final class Killed extends Error {}

  private static final class Saboteur implements Host.Unsynced {
    private final Fault fault;
    private final int target;
    private final boolean aroundRenames;
    private int count;
    private String previous = "";

    Saboteur(Fault fault, int target, boolean aroundRenames) {
      this.fault = fault;
      this.target = target;
      this.aroundRenames = aroundRenames;
    }

    @Override
    public void before(String step, Path path) throws IOException {
      boolean counts = !aroundRenames || step.equals("rename") || previous.equals("rename");
      previous = step;
      if (!counts || ++count < target) {
        return;
      }
      if (fault == Fault.KILL) {
        throw new Killed();
      }
      if (count == target || fault == Fault.FAIL_FROM_THEN_ON) {
        throw new IOException("No space left on device");
      }
    }
  }

  @TempDir Path folder;
  private int hosts;
  private Path keyFile;

  @BeforeEach
  void makeKey() throws IOException {
    keyFile = new Host(folder).newKeyFile("root.key");
  }

  @ParameterizedTest
  @EnumSource
  void aKillAtAnyStepLeavesOldOrNewContent(Operation operation) throws Exception {
    Set<Optional<Secret>> seen = new HashSet<>();
    int step = 1;
    for (; ; step++) {
      Host host = hostFor(operation);
      if (finishes(operation, host, NEW, new Saboteur(Fault.KILL, step, false))) {
        break;
      }
      seen.add(copyOf(host).vault().load(FILE));
      if (operation != Operation.FIRST_IMPORT) {
        for (int lost = 0; lost < 4; lost++) {
          Host crippled = copyOf(host);
          Files.delete(crippled.copies().get(lost));
          assertThat(crippled.vault().load(FILE))
              .as("step %d, copy %d lost", step, lost)
              .isIn(oldOrNew(operation));
        }
      }
      assertRecovers(host);
    }
    assertThat(step).isGreaterThan(10);
    assertThat(seen).isEqualTo(oldOrNew(operation));
  }

  @ParameterizedTest
  @EnumSource
  void aFailureAtAnyStepIsReportedAndLeavesTheOldContent(Operation operation) throws Exception {
    int step = 1;
    for (; ; step++) {
      Host host = hostFor(operation);
      Saboteur saboteur = new Saboteur(Fault.FAIL_ONCE, step, false);
      if (finishes(operation, host, NEW, saboteur)) {
        assertThat(saboteur.count).as("steps of the run that succeeded").isLessThan(step);
        break;
      }
      assertThat(host.snapshot().keySet()).noneMatch(path -> path.toString().endsWith("-tmp"));
      assertThat(copyOf(host).vault().load(FILE)).as("step %d", step).isEqualTo(old(operation));
      assertRecovers(host);
    }
    assertThat(step).isGreaterThan(10);
  }

  @ParameterizedTest
  @EnumSource
  void aDiskThatStaysBrokenLeavesOldOrNewContent(Operation operation) throws Exception {
    int step = 1;
    for (; ; step++) {
      Host host = hostFor(operation);
      if (finishes(operation, host, NEW, new Saboteur(Fault.FAIL_FROM_THEN_ON, step, false))) {
        break;
      }
      assertThat(copyOf(host).vault().load(FILE)).as("step %d", step).isIn(oldOrNew(operation));
      assertRecovers(host);
    }
    assertThat(step).isGreaterThan(10);
  }

  /** Only a rename changes what a reader sees, so the pairs stop just before and after each. */
  @ParameterizedTest
  @EnumSource
  void aSecondKillLosesNothingThatTheFirstLeft(Operation first) throws Exception {
    int pairs = 0;
    for (int step = 1; ; step++) {
      Host once = hostFor(first);
      if (finishes(first, once, NEW, new Saboteur(Fault.KILL, step, true))) {
        break;
      }
      Optional<Secret> between = copyOf(once).vault().load(FILE);
      List<Operation> seconds =
          between.isEmpty()
              ? List.of(Operation.LATER_IMPORT)
              : List.of(Operation.LATER_IMPORT, Operation.MASTER_ROTATION, Operation.ROOT_ROTATION);
      for (Operation second : seconds) {
        for (int next = 1; ; next++, pairs++) {
          Host twice = copyOf(once);
          if (finishes(second, twice, LATER, new Saboteur(Fault.KILL, next, true))) {
            break;
          }
          assertThat(twice.vault().load(FILE))
              .as("step %d, then %s at %d", step, second, next)
              .isIn(between, second == Operation.LATER_IMPORT ? Optional.of(LATER) : between);
          twice.vault().store(FILE, OLD);
          assertThat(twice.vault().load(FILE)).contains(OLD);
        }
      }
    }
    assertThat(pairs).isGreaterThan(50);
  }

  @Test
  void aKilledRepairLeavesTheGoodCopies() throws Exception {
    int step = 1;
    for (; ; step++) {
      Host host = hostFor(Operation.LATER_IMPORT);
      Host.spoil(host.primaryStore());
      Host.spoil(host.sealed());
      Vault doomed = host.builder().steps(new Saboteur(Fault.KILL, step, false)).build();
      if (catchThrowableOfType(Killed.class, () -> doomed.load(FILE)) == null) {
        break;
      }
      assertThat(host.vault().load(FILE)).contains(OLD);
      assertRecovers(host);
    }
    assertThat(step).isGreaterThan(10);
  }

  @Test
  void aFileIsSyncedBeforeItsRenameAndItsFolderAfter() throws Exception {
    Host host = hostFor(Operation.LATER_IMPORT);
    List<String> steps = new ArrayList<>();
    WriteSteps recorder =
        new WriteSteps() {
          @Override
          public void before(String step, Path path) {
            steps.add(step + " " + path.getFileName());
          }

          @Override
          public void sync(FileChannel channel) {
            steps.add("done");
          }
        };

    host.builder().steps(recorder).build().store(FILE, NEW);

    for (String name : List.of("kubeconfig.sealed", "kubeconfig.sealed.backup")) {
      assertThat(steps)
          .containsSequence(
              "fsync ." + name + ".npukit-tmp",
              "done",
              "rename " + name,
              "fsync device-plugin",
              "done");
    }
  }

  private boolean finishes(Operation operation, Host host, Secret content, Saboteur saboteur) {
    Vault.Builder builder = host.builder().steps(saboteur);
    try {
      switch (operation) {
        case FIRST_IMPORT, LATER_IMPORT ->
            builder
                .owner(FilesTest.serviceId("uid"), FilesTest.serviceId("gid"))
                .build()
                .store(FILE, content);
        case MASTER_ROTATION -> builder.build().rotateMasterKey();
        case ROOT_ROTATION -> builder.build().rotateRootKey();
        case MOVE_TO_OUTSIDE_KEY -> builder.rootKeyFile(keyFile).build().rotateRootKey();
      }
      return true;
    } catch (Killed e) {
      return false;
    } catch (VaultException e) {
      assertThat(e.kind()).as(e.getMessage()).isEqualTo(Kind.IO);
      assertThat(e).hasMessageContaining("No space left on device");
      return false;
    }
  }

  /** The next import comes first, with no load before it that could repair anything. */
  private static void assertRecovers(Host host) throws Exception {
    host.vault().store(FILE, LATER);
    assertThat(host.snapshot().keySet())
        .containsExactlyInAnyOrder(
            host.primaryStore(),
            host.backupStore(),
            host.lock(),
            host.sealed(),
            host.sealedBackup());
    assertThat(host.primaryStore()).hasSameBinaryContentAs(host.backupStore());
    host.vault().rotateRootKey();
    assertThat(host.vault().load(FILE)).contains(LATER);
  }

  private static Optional<Secret> old(Operation operation) {
    return operation == Operation.FIRST_IMPORT ? Optional.empty() : Optional.of(OLD);
  }

  private static Set<Optional<Secret>> oldOrNew(Operation operation) {
    boolean imports = operation == Operation.FIRST_IMPORT || operation == Operation.LATER_IMPORT;
    return imports ? Set.of(old(operation), Optional.of(NEW)) : Set.of(old(operation));
  }

  private Host hostFor(Operation operation) throws VaultException {
    Host host = new Host(folder.resolve("host" + hosts++));
    if (operation != Operation.FIRST_IMPORT) {
      host.vault().store(FILE, OLD);
    }
    return host;
  }

  private Host copyOf(Host host) throws IOException {
    Host copy = new Host(folder.resolve("host" + hosts++));
    try (Stream<Path> all = Files.walk(host.root())) {
      for (Path path : all.toList()) {
        Files.copy(path, copy.root().resolve(host.root().relativize(path)));
      }
    }
    return copy;
  }
}
