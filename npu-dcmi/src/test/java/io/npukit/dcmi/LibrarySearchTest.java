package io.npukit.dcmi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LibrarySearchTest {
  private static final int STRANGER = 54321;

  @RegisterExtension final Rig rig = new Rig();
  private Path base;
  private int owner;

  @BeforeEach
  void findATrustedPlace() throws IOException {
    SimulatedLibrary library = rig.install("no-cards");
    base = library.directory();
    owner = library.owner();
  }

  @Test
  void aLoadersCacheThatNeverEndsIsPassedOver() throws Exception {
    Path usual = library("usual");
    Files.createSymbolicLink(base.resolve("cache"), Path.of("/dev/zero"));

    assertThat(search().find("")).isEqualTo(usual);
  }

  @Test
  void searchesThePathThenTheLoadersCacheThenTheUsualFolders() throws Exception {
    Path listed = library("listed");
    Path cached = library("cached");
    Path usual = library("usual");
    Files.writeString(
        base.resolve("cache"),
        "glibc-ld.so.cache1.1\0\0/lib/libdcmi.so.9\0libdcmi.so\0" + cached + "\0/lib/libc.so.6\0");
    String path = "/nowhere:" + listed.getParent();

    assertThat(search().find(path)).isEqualTo(listed);
    Files.delete(listed);
    assertThat(search().find(path)).isEqualTo(cached);
    Files.delete(cached);
    assertThat(search().find(path)).isEqualTo(usual);
    Files.delete(usual);
    assertThat(refusal(path).kind()).isEqualTo(DriverException.Kind.NOT_FOUND);
    assertThat(refusal(path)).hasMessageContainingAll(path, "install the Ascend driver");
  }

  @ParameterizedTest
  @CsvSource({"a/b/libdcmi.so, rwxrwxr-x", "a/b, rwxr-xrwx", "a, rwxrwxr-x"})
  void aWritableFileOrAncestorIsRefusedWithItsFix(String path, String mode) throws Exception {
    library("a/b");
    chmod(base.resolve(path), mode);

    DriverException refusal = refusal(base + "/a/b");
    assertThat(refusal.kind()).isEqualTo(DriverException.Kind.UNTRUSTED);
    assertThat(refusal)
        .hasMessageContaining("chmod go-w " + Text.shellWord(base.resolve(path)) + ")");
  }

  @Test
  void anUntrustedHitGivesWayToALaterTrustedOne() throws Exception {
    chmod(library("first"), "rwxrwxrwx");
    Path second = library("second");

    assertThat(search().find(base + "/first:" + base + "/second")).isEqualTo(second);
  }

  @Test
  void aSharedFolderIsNotToBeChmodded() throws Exception {
    Files.setAttribute(library("shared").getParent(), "unix:mode", 01777);

    assertThat(refusal(base + "/shared"))
        .hasMessageContaining("move the library")
        .hasMessageNotContaining("chmod");
  }

  @Test
  void anotherOwnerIsRefusedUnlessTrusted() throws Exception {
    Path library = library("owned");
    int other = disown(library);

    assertThatThrownBy(() -> new TrustRules(OptionalInt.empty()).check(library))
        .hasMessageContainingAll("user " + other, "chown root " + Text.shellWord(library));
    assertThatThrownBy(() -> new TrustRules(OptionalInt.of(other + 1)).check(library))
        .isInstanceOf(DriverException.class);
    assertThat(new TrustRules(OptionalInt.of(other)).check(library)).isEqualTo(library);
  }

  @Test
  void linksAreFollowedAndTheirTargetsJudged() throws Exception {
    Path real = library("real/deep");
    Files.createSymbolicLink(base.resolve("folder"), Path.of("real/deep"));
    Files.createSymbolicLink(
        folder("links").resolve("libdcmi.so"), base.resolve("folder/../deep/libdcmi.so"));

    assertThat(search().find(base + "/links")).isEqualTo(real);
    chmod(base.resolve("real"), "rwxrwxrwx");
    assertThat(refusal(base + "/links")).hasMessageContaining(base + "/real is writable");
  }

  @Test
  void aLinkOnTheWayMustHaveATrustedOwnerToo() throws Exception {
    library("real");
    Path link = Files.createSymbolicLink(base.resolve("link"), Path.of("real"));
    disown(link);

    assertThatThrownBy(() -> new TrustRules(OptionalInt.empty()).check(link.resolve("libdcmi.so")))
        .hasMessageContaining("chown -h root " + Text.shellWord(link));
  }

  @ParameterizedTest
  @ValueSource(strings = {"missing.so", "libdcmi.so"})
  void aLinkThatLeadsNowhereIsABrokenDriverAndNotAMissingOne(String target) throws Exception {
    Files.createSymbolicLink(folder("links").resolve("libdcmi.so"), Path.of(target));

    assertThat(refusal(base + "/links").kind()).isEqualTo(DriverException.Kind.CANNOT_LOAD);
  }

  @Test
  void nineteenLevelsPassAndTwentyDoNot() throws Exception {
    Path nineteen = library("d/".repeat(18 - base.getNameCount()));
    Path twenty = library("d/".repeat(19 - base.getNameCount()));

    assertThat(search().find(nineteen.getParent().toString())).isEqualTo(nineteen);
    assertThat(refusal(twenty.getParent().toString())).hasMessageContaining("20 levels");
  }

  @Test
  void theLibraryPathMayHave1024CharactersAndNoMore() throws Exception {
    String longest = base + ":".repeat(1024 - base.toString().length());

    assertThat(search().find(longest)).isEqualTo(base.resolve("libdcmi.so"));
    assertThat(refusal(longest + ":")).hasMessageContainingAll("1025", "1024");
  }

  @Test
  void oddFolderNamesStayTextInTheMessage() throws Exception {
    chmod(library("it's; a\nb").getParent(), "rwxrwxrwx");

    assertThatThrownBy(() -> search().rules().check(base.resolve("it's; a\nb/libdcmi.so")))
        .hasMessageContaining("chmod go-w '" + base + "/it'\\''s; a b'")
        .hasMessageNotContaining("\n");
    assertThat(refusal("/a\0b").kind()).isEqualTo(DriverException.Kind.NOT_FOUND);
  }

  /** Returns the owner, who is not root. Only root can, and needs to, give the file away. */
  private int disown(Path path) throws IOException {
    if (owner != 0) {
      return owner;
    }
    Files.setAttribute(path, "unix:uid", STRANGER, LinkOption.NOFOLLOW_LINKS);
    return STRANGER;
  }

  private LibrarySearch search() {
    return new LibrarySearch(
        new TrustRules(OptionalInt.of(owner)), base.resolve("cache"), List.of(base + "/usual"));
  }

  private DriverException refusal(String libraryPath) {
    return catchThrowableOfType(DriverException.class, () -> search().find(libraryPath));
  }

  private Path folder(String name) throws IOException {
    Path folder = base;
    for (Path part : Path.of(name)) {
      folder = chmod(Files.createDirectories(folder.resolve(part)), "rwxr-xr-x");
    }
    return folder;
  }

  private Path library(String folder) throws IOException {
    return chmod(Files.createFile(folder(folder).resolve("libdcmi.so")), "rw-r--r--");
  }

  private static Path chmod(Path path, String mode) throws IOException {
    return Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
  }
}
