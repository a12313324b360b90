package io.npukit.crypto;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.npukit.crypto.VaultException.Kind;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A host root for one test, and ways to look at and spoil its files. */
record Host(Path root) {
  static final SealedFile FILE = new SealedFile("device-plugin", "kubeconfig");
  static final SealedFile SECOND_FILE = new SealedFile("exporter", "tls-key");
  static final Purpose PURPOSE = new Purpose("test/blob");
  static final Secret OLD = Secret.ofUtf8("old-content-5f1c9a7e3b");
  static final Secret NEW = Secret.ofUtf8("new-content-08d2e6c4a1");

  /** Skips fsync, which no test can see and which would make the exhaustive ones slow. */
  interface Unsynced extends WriteSteps {
    @Override
    default void sync(FileChannel channel) {}
  }

  Vault.Builder builder() {
    return Vault.builder(root).steps((Unsynced) (step, path) -> {});
  }

  Vault vault() {
    return builder().build();
  }

  Path top() {
    return root.resolve("etc/mindx-dl");
  }

  Path primaryStore() {
    return top().resolve("kmc_primary_store/npukit.keys");
  }

  Path backupStore() {
    return top().resolve(".config/npukit-backup.keys");
  }

  Path lock() {
    return top().resolve("kmc_primary_store/npukit.lock");
  }

  Path sealed() {
    return top().resolve("device-plugin/kubeconfig.sealed");
  }

  Path sealedBackup() {
    return top().resolve("device-plugin/kubeconfig.sealed.backup");
  }

  List<Path> copies() {
    return List.of(primaryStore(), backupStore(), sealed(), sealedBackup());
  }

  Path newKeyFile(String name) throws IOException {
    Path file = root.resolve("run").resolve(name);
    put(
        file,
        (Base64.getEncoder().encodeToString(Primitives.random(32)) + "\n").getBytes(US_ASCII));
    return file;
  }

  /** Returns each file under /etc with its bytes in hexadecimal. */
  Map<Path, String> snapshot() throws IOException {
    Map<Path, String> files = new TreeMap<>();
    try (Stream<Path> all = Files.walk(root)) {
      for (Path file :
          all.filter(path -> path.startsWith(top()) && Files.isRegularFile(path)).toList()) {
        files.put(file, HexFormat.of().formatHex(Files.readAllBytes(file)));
      }
    }
    return files;
  }

  KeyRing ring() throws VaultException {
    return KeyStoreCopies.read(
            new Disk(top(), Optional.empty(), WriteSteps.REAL),
            new RootKeys(RootKeyPlace.DISK, "", new Warnings()))
        .orElseThrow()
        .ring();
  }

  static void put(Path file, byte[] bytes) throws IOException {
    Files.createDirectories(file.getParent());
    Files.deleteIfExists(file);
    Files.write(file, bytes);
    Files.setPosixFilePermissions(file, Folder.FILE_MODE);
  }

  static byte[] flipped(byte[] bytes, int index) {
    byte[] changed = bytes.clone();
    changed[index] ^= (byte) (1 << (index % 8));
    return changed;
  }

  static void spoil(Path file) throws IOException {
    put(file, flipped(Files.readAllBytes(file), 20));
  }

  /** Makes the checksum right again, as a forger would. */
  static byte[] withChecksum(byte[] bytes) {
    byte[] forged = bytes.clone();
    if (bytes.length >= 32) {
      System.arraycopy(
          Primitives.sha256(bytes, bytes.length - 32), 0, forged, bytes.length - 32, 32);
    }
    return forged;
  }

  static String mode(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  static VaultException refused(
      Kind kind, org.assertj.core.api.ThrowableAssert.ThrowingCallable call) {
    VaultException failure = catchThrowableOfType(VaultException.class, call);
    assertThat(failure).as("a refusal as %s", kind).isNotNull();
    assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(kind);
    return failure;
  }
}
