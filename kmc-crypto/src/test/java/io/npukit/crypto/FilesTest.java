package io.npukit.crypto;

import static io.npukit.crypto.Host.FILE;
import static io.npukit.crypto.Host.NEW;
import static io.npukit.crypto.Host.OLD;
import static io.npukit.crypto.Host.PURPOSE;
import static io.npukit.crypto.Host.SECOND_FILE;
import static io.npukit.crypto.Host.refused;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.crypto.VaultException.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Owners, modes, links and the vendor's files. */
@ExtendWith(CapturedLog.class)
class FilesTest {
  private static final int UID = serviceId("uid");
  private static final int GID = serviceId("gid");

  private Host host;

  /** Root gives files to 9000; any other user can give them only to itself. */
  static int serviceId(String kind) {
    return idOf(Path.of("/proc/self/status"), "uid") == 0
        ? 9000
        : idOf(Path.of("/proc/self/status"), kind);
  }

  @BeforeEach
  void makeHost(@TempDir Path root) {
    host = new Host(root);
  }

  @Test
  void allThatIsCreatedIsPrivateToTheOwnerAndStaysSo() throws Exception {
    host.builder().owner(UID, GID).build().store(FILE, OLD);
    assertPrivateToOwner();
    assertThat(idOf(host.top().getParent(), "uid")).isEqualTo(idOf(host.root(), "uid"));

    Host.spoil(host.sealed());
    Files.move(host.primaryStore().getParent(), host.root().resolve("lost"));
    assertThat(host.vault().load(FILE)).contains(OLD);
    assertPrivateToOwner();

    host.vault().rotateRootKey();
    host.vault().store(SECOND_FILE, NEW);
    assertPrivateToOwner();
  }

  @Test
  void anImportWithAnOwnerHandsOverAnExistingStore() throws Exception {
    host.vault().store(FILE, OLD);
    Files.setPosixFilePermissions(
        host.sealed().getParent(), PosixFilePermissions.fromString("rwxr-xr-x"));

    host.builder().owner(UID, GID).build().store(FILE, NEW);

    assertPrivateToOwner();
  }

  @Test
  void aRepairCopiesTheGoodCopysMode() throws Exception {
    host.vault().store(FILE, OLD);
    Files.setPosixFilePermissions(
        host.sealedBackup(), PosixFilePermissions.fromString("r--r-----"));
    Files.delete(host.sealed());

    assertThat(host.vault().load(FILE)).contains(OLD);
    assertThat(Host.mode(host.sealed())).isEqualTo("r--r-----");
  }

  @Test
  void theVendorsFilesAreRecognisedAndNeverTouched() throws Exception {
    byte[] vendor = ("ciphertext\n</=--*^^||^^--*=/>" + "0".repeat(32)).getBytes(US_ASCII);
    Map<Path, Map<String, Object>> before = new TreeMap<>();
    String facts = "unix:ino,uid,gid,mode,size,ctime";
    for (String name :
        List.of(
            "kmc_primary_store/master.ks",
            ".config/backup.ks",
            "device-plugin/.config/config6",
            "device-plugin/.config6")) {
      Path file = host.top().resolve(name);
      Host.put(file, vendor);
      before.put(file, Files.readAttributes(file, facts));
    }
    Vault vault = host.builder().owner(UID, GID).build();
    assertThat(refused(Kind.VENDOR_FORMAT, () -> vault.open(PURPOSE, vendor)))
        .hasMessageContainingAll("vendor", "Import it again");
    assertThat(refused(Kind.NO_STORE, vault::describe)).hasMessageContaining("vendor");

    vault.store(FILE, OLD);
    vault.rotateRootKey();

    for (Path file : before.keySet()) {
      assertThat(Files.readAttributes(file, facts)).isEqualTo(before.get(file));
    }
  }

  @Test
  void aLinkInPlaceOfAFileIsReplacedAndNotFollowed() throws Exception {
    Vault vault = host.builder().owner(UID, GID).build();
    vault.store(FILE, OLD);
    Path target = Files.writeString(host.root().resolve("bystander"), "unchanged");
    for (Path copy : host.copies()) {
      Files.delete(copy);
      Files.createSymbolicLink(copy, target);
      Files.createSymbolicLink(
          copy.resolveSibling("." + copy.getFileName() + ".npukit-tmp"), target);
      vault.store(FILE, NEW);
      assertThat(Files.isRegularFile(copy, NOFOLLOW_LINKS)).isTrue();
    }
    Files.delete(host.lock());
    Files.createSymbolicLink(host.lock(), target);
    assertThat(refused(Kind.IO, () -> vault.store(FILE, OLD)))
        .hasMessageContaining("not a regular file");

    assertThat(target).hasContent("unchanged");
    assertThat(idOf(target, "uid")).isEqualTo(idOf(host.root(), "uid"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"kmc_primary_store", ".config", "device-plugin"})
  void aLinkInPlaceOfAFolderIsRefused(String name) throws Exception {
    Path target = Files.createDirectory(host.root().resolve("bystander"));
    Files.createSymbolicLink(Files.createDirectories(host.top()).resolve(name), target);

    assertThat(refused(Kind.IO, () -> host.builder().owner(UID, GID).build().store(FILE, OLD)))
        .hasMessageContaining("symbolic links are not followed");

    assertThat(target).isEmptyDirectory();
    assertThat(idOf(target, "uid")).isEqualTo(idOf(host.root(), "uid"));
  }

  private void assertPrivateToOwner() throws IOException {
    try (Stream<Path> all = Files.walk(host.top())) {
      for (Path path : all.toList()) {
        String mode =
            Files.isDirectory(path)
                ? "rwx------"
                : path.equals(host.lock()) ? "rw-------" : "r--------";
        assertThat(Host.mode(path)).as("%s", path).isEqualTo(mode);
        assertThat(List.of(idOf(path, "uid"), idOf(path, "gid")))
            .as("%s", path)
            .containsExactly(UID, GID);
      }
    }
  }

  private static int idOf(Path path, String kind) {
    try {
      return (Integer) Files.getAttribute(path, "unix:" + kind);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
