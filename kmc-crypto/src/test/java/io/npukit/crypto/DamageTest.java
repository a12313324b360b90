package io.npukit.crypto;

import static io.npukit.crypto.Host.FILE;
import static io.npukit.crypto.Host.NEW;
import static io.npukit.crypto.Host.OLD;
import static io.npukit.crypto.Host.PURPOSE;
import static io.npukit.crypto.Host.SECOND_FILE;
import static io.npukit.crypto.Host.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.npukit.crypto.VaultException.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamageTest {
  @RegisterExtension final CapturedLog log = new CapturedLog();
  private Host host;
  private Vault vault;

  @BeforeEach
  void makeHost(@TempDir Path root) {
    host = new Host(root);
    vault = host.vault();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anyChangeToOneCopyIsRepairedAndToBothIsRefused(boolean outsideKey) throws Exception {
    (outsideKey ? host.builder().rootKeyFile(host.newKeyFile("key")) : host.builder())
        .build()
        .store(FILE, OLD);
    for (int index = 0; index < 4; index++) {
      Path copy = host.copies().get(index);
      Path twin = host.copies().get(index ^ 1);
      byte[] whole = Files.readAllBytes(copy);
      for (byte[] changed : changesOf(whole)) {
        Host.put(copy, changed);
        Host.put(twin, changed);
        assertThat(refused(Kind.DAMAGED, () -> vault.load(FILE)))
            .hasMessageContainingAll(copy.toString(), twin.toString(), "aside");

        Host.put(twin, whole);
        log.take();
        assertThat(vault.load(FILE)).contains(OLD);
        assertThat(Files.readAllBytes(copy)).isEqualTo(whole);
        assertThat(log.take()).contains(copy + " ", "Repaired it from " + twin);
      }
    }
  }

  @Test
  void aChangedByteIsDetectedEvenWithTheChecksumMadeRight() throws Exception {
    vault.store(FILE, OLD);
    for (List<Path> pair : List.of(host.copies().subList(0, 2), host.copies().subList(2, 4))) {
      byte[] whole = Files.readAllBytes(pair.get(0));
      for (int index = 0; index < whole.length - 32; index++) {
        for (Path copy : pair) {
          Host.put(copy, Host.withChecksum(Host.flipped(whole, index)));
        }
        assertThatThrownBy(() -> vault.load(FILE), "byte %d", index)
            .isInstanceOf(VaultException.class);
      }
      Host.put(pair.get(0), whole);
      assertThat(vault.load(FILE)).contains(OLD);
    }
  }

  @Test
  void aMissingCopyOrFolderComesBack() throws Exception {
    vault.store(FILE, OLD);
    Map<Path, String> whole = host.snapshot();
    for (Path copy : host.copies()) {
      Files.delete(copy);
      assertThat(vault.load(FILE)).contains(OLD);
      assertThat(host.snapshot()).isEqualTo(whole);
    }
    for (Path copy : List.of(host.primaryStore(), host.backupStore())) {
      Files.move(copy.getParent(), host.root().resolve(copy.getFileName()));
      assertThat(vault.load(FILE)).contains(OLD);
      assertThat(host.snapshot()).isEqualTo(whole);
    }
  }

  @Test
  void theLaterGenerationWinsWhicheverCopyHoldsIt() throws Exception {
    vault.store(FILE, OLD);
    Map<Path, String> before = host.snapshot();
    vault.rotateMasterKey();
    vault.store(FILE, NEW);
    Map<Path, String> after = host.snapshot();
    for (Path copy : host.copies()) {
      Host.put(copy, HexFormat.of().parseHex(before.get(copy)));
      assertThat(vault.load(FILE)).contains(NEW);
      assertThat(host.snapshot()).isEqualTo(after);
    }
  }

  @Test
  void readingWorksWhereNothingCanBeWrittenAndWarnsOnce() throws Exception {
    vault.store(FILE, OLD);
    Files.delete(host.lock());
    Vault reader =
        host.builder()
            .steps(
                (step, path) -> {
                  throw new IOException("Read-only file system");
                })
            .build();
    log.take();
    assertThat(reader.load(FILE)).contains(OLD);
    assertThat(log.take()).isEmpty();

    Host.spoil(host.primaryStore());
    Files.delete(host.sealed());
    Map<Path, String> before = host.snapshot();

    assertThat(reader.load(FILE)).contains(OLD);
    assertThat(log.take()).contains("fails its checksum", "is missing", "Read-only file system");
    assertThat(reader.load(FILE)).contains(OLD);
    assertThat(log.take()).isEmpty();
    assertThat(host.snapshot()).isEqualTo(before);
  }

  @Test
  void aLostStoreIsNotReplacedUntilTheNamedFilesAreMovedAside() throws Exception {
    vault.store(FILE, OLD);
    Host.spoil(host.primaryStore());
    Files.delete(host.backupStore());
    Map<Path, String> before = host.snapshot();
    refused(Kind.DAMAGED, () -> vault.store(FILE, NEW));
    refused(Kind.DAMAGED, () -> vault.seal(PURPOSE, NEW));
    refused(Kind.DAMAGED, vault::rotateRootKey);
    assertThat(host.snapshot()).isEqualTo(before);

    moveAside(host.primaryStore());
    refused(Kind.NO_STORE, () -> vault.load(FILE));
    assertThat(refused(Kind.NO_STORE, () -> vault.store(SECOND_FILE, NEW)))
        .hasMessageContaining(host.sealedBackup().toString());
    moveAside(host.sealed());
    refused(Kind.NO_STORE, () -> vault.store(FILE, NEW));
    moveAside(host.sealedBackup());

    vault.store(FILE, NEW);
    assertThat(vault.load(FILE)).contains(NEW);
  }

  @Test
  void aDamagedFileStopsARotationButNotANewImport() throws Exception {
    vault.store(FILE, OLD);
    Host.spoil(host.sealed());
    Host.spoil(host.sealedBackup());
    Map<Path, String> before = host.snapshot();

    refused(Kind.DAMAGED, vault::rotateMasterKey);
    assertThat(host.snapshot()).isEqualTo(before);

    vault.store(FILE, NEW);
    assertThat(vault.load(FILE)).contains(NEW);
  }

  @Test
  void twoWholeStoresWithDifferentKeysAreBothKept(@TempDir Path otherRoot) throws Exception {
    vault.store(FILE, OLD);
    KeyRing common = host.ring();
    vault.rotateMasterKey();
    Host other = new Host(otherRoot);
    other.vault().store(FILE, NEW);
    KeyRing fork = common.next(common.root());

    for (KeyRing stranger : List.of(other.ring(), fork, fork.next(fork.root()))) {
      Host.put(host.backupStore(), KeyStoreFormat.encode(stranger));
      Map<Path, String> before = host.snapshot();
      assertThat(refused(Kind.DAMAGED, () -> vault.load(FILE)))
          .hasMessageContaining("different keys");
      assertThat(host.snapshot()).isEqualTo(before);
    }
  }

  @Test
  void aNewerFormatIsNamedAndNeverWrittenOver() throws Exception {
    vault.store(FILE, OLD);
    for (Path copy : host.copies()) {
      byte[] whole = Files.readAllBytes(copy);
      byte[] newer = whole.clone();
      newer[9] = 2;
      Host.put(copy, Host.withChecksum(newer));
      Map<Path, String> before = host.snapshot();

      assertThat(refused(Kind.NEWER_FORMAT, () -> vault.load(FILE)))
          .hasMessageContaining(copy + " has format version 2");
      refused(Kind.NEWER_FORMAT, () -> vault.store(FILE, NEW));
      refused(Kind.NEWER_FORMAT, vault::rotateMasterKey);

      assertThat(host.snapshot()).isEqualTo(before);
      Host.put(copy, whole);
    }
  }

  @Test
  void theParsersRefuseFuzzedBytesAndThrowNothingElse() throws Exception {
    Path keyFile = host.newKeyFile("key");
    byte[] sealed = vault.seal(PURPOSE, OLD);
    byte[] diskStore = Files.readAllBytes(host.primaryStore());
    host.builder().rootKeyFile(keyFile).build().rotateRootKey();
    KeyRing ring = host.ring();
    List<byte[]> seeds = List.of(sealed, diskStore, Files.readAllBytes(host.primaryStore()));
    Random random = new Random(20_240_607);
    Set<String> messages = new TreeSet<>();

    for (int round = 0; round < 15_000; round++) {
      int which = round % seeds.size();
      byte[] fuzzed = Host.withChecksum(mutate(seeds.get(which), random));
      if (!Arrays.equals(fuzzed, seeds.get(which))) {
        VaultException failure =
            catchThrowableOfType(
                VaultException.class,
                () -> {
                  if (which == 0) {
                    SealedFormat.open(ring, PURPOSE, SealedFormat.check(fuzzed));
                  } else {
                    new KeyStoreFormat(fuzzed).unlock(store -> ring.root().key());
                  }
                });
        assertThat(failure).as("round %d", round).isNotNull();
        messages.add(failure.getMessage());
      }
    }

    assertThat(messages)
        .as("the checks that were reached")
        .contains(
            "is cut short",
            "fails authentication",
            "has a field that is out of range",
            "has no valid purpose",
            "has no valid reference to its root key");
  }

  private static byte[] mutate(byte[] seed, Random random) {
    byte[] bytes =
        Arrays.copyOf(
            seed, random.nextInt(4) == 0 ? 1 + random.nextInt(2 * seed.length) : seed.length);
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      int from = random.nextInt(bytes.length);
      int[] values = {0, 1, 0x7f, 0x80, 0xff, random.nextInt(256)};
      Arrays.fill(
          bytes,
          from,
          Math.min(bytes.length, from + 1 + random.nextInt(4)),
          (byte) values[random.nextInt(values.length)]);
    }
    return bytes;
  }

  /** Each byte flipped, each shorter length, and a byte added at either end. */
  private static List<byte[]> changesOf(byte[] whole) {
    List<byte[]> changes = new ArrayList<>();
    for (int index = 0; index < whole.length; index++) {
      changes.add(Host.flipped(whole, index));
      changes.add(Arrays.copyOf(whole, index));
    }
    changes.add(Arrays.copyOf(whole, whole.length + 1));
    byte[] shifted = new byte[whole.length + 1];
    System.arraycopy(whole, 0, shifted, 1, whole.length);
    changes.add(shifted);
    return changes;
  }

  private static void moveAside(Path file) throws IOException {
    Files.move(file, file.resolveSibling(file.getFileName() + ".old"));
  }
}
