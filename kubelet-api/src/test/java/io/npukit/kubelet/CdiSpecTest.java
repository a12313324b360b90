package io.npukit.kubelet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.kubelet.CdiSpec.Edits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CdiSpecTest {
  private static final String KIND = "example.com/widget";
  private static final Edits NODE = node("/dev/w0");

  @TempDir Path folder;

  @Test
  void writesAllEditsAndKeepsTextAsText() throws Exception {
    Edits common =
        new Edits(
            Map.of("NOTE", "a=\"b\"\n"),
            List.of(),
            List.of(new Mount("/lib/w", "/opt/w", true), new Mount("/log", "/log", false)));

    assertThat(written(new CdiSpec(KIND, List.of(new CdiSpec.Device("w0", NODE)), common)))
        .isEqualTo(
            JsonParser.parseString(
                """
                {"cdiVersion": "0.3.0", "kind": "example.com/widget",
                 "devices": [{"name": "w0", "containerEdits":
                   {"deviceNodes": [{"path": "/dev/w0", "permissions": "rw"}]}}],
                 "containerEdits": {"env": ["NOTE=a=\\"b\\"\\n"], "mounts": [
                   {"hostPath": "/opt/w", "containerPath": "/lib/w", "options": ["ro", "nosuid", "bind"]},
                   {"hostPath": "/log", "containerPath": "/log", "options": ["rw", "nosuid", "bind"]}]}}
                """));
  }

  @ParameterizedTest
  @CsvSource({
    "example.com/widget, w0, /dev/w0, /dev/w0, 0.3.0",
    "example.com/widget, 0,  /dev/w0, /dev/w0, 0.5.0",
    "example.com/widget, w0, /dev/w7, /dev/w0, 0.5.0",
    "example.com/widget, w0, /dev/w0, /dev/w7, 0.5.0",
    "example.com/wid.get, 0, /dev/w0, /dev/w0, 0.6.0"
  })
  void declaresTheLowestVersionThatFits(
      String kind, String name, String own, String common, String version) throws Exception {
    CdiSpec spec = new CdiSpec(kind, List.of(new CdiSpec.Device(name, node(own))), node(common));

    assertThat(written(spec).get("cdiVersion").getAsString()).isEqualTo(version);
  }

  @Test
  void createsTheFolderReplacesTheFileAndLeavesNothingElse() throws Exception {
    Path file = folder.resolve("run/cdi/widget.json");
    spec("old").writeTo(file);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));

    spec("new").writeTo(file);

    assertThat(file).content().contains("\"new\"").doesNotContain("old");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-r--r--");
    assertThat(file.getParent().toFile().list()).containsExactly("widget.json");
  }

  @Test
  void aFailedWriteNamesTheFileAndLeavesNoDraft() throws Exception {
    Path file = Files.createDirectory(folder.resolve("widget.json"));

    assertThatThrownBy(() -> spec("w0").writeTo(file))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(file.toString());
    assertThat(folder.toFile().list()).containsExactly("widget.json");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "widget", "1a.com/widget", "a.com/1", "a.com/w-", "a.com/b/c", "a.com/w\n"})
  void refusesABadKind(String kind) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new CdiSpec(kind, spec("w0").devices(), Edits.NONE))
        .withMessageContaining("not a CDI kind");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-a", "a-", "a,b", "a=b", "ä"})
  void refusesABadDeviceName(String name) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> spec(name))
        .withMessageContaining("not a CDI device name");
  }

  @Test
  void refusesWhatARuntimeWouldNotLoad() {
    CdiSpec.Device device = new CdiSpec.Device("w0", NODE);

    assertThatIllegalArgumentException().isThrownBy(() -> new CdiSpec(KIND, List.of(), NODE));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new CdiSpec(KIND, List.of(device, device), NODE));
    assertThatIllegalArgumentException().isThrownBy(() -> new CdiSpec.Device("w0", Edits.NONE));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> spec("w0").writeTo(folder.resolve("w.txt")));
  }

  @Test
  void qualifiesOnlyItsOwnDevices() {
    assertThat(spec("w0").qualifiedName("w0")).isEqualTo("example.com/widget=w0");
    assertThatIllegalArgumentException().isThrownBy(() -> spec("w0").qualifiedName("w1"));
  }

  @Test
  void annotationsForDifferentDevicesDoNotDisplaceEachOther() {
    Map<String, String> both = CdiSpec.annotation("widgets", List.of(KIND + "=0", KIND + "=1"));

    assertThat(both.values()).containsExactly("example.com/widget=0,example.com/widget=1");
    assertThat(both.keySet())
        .allMatch(key -> key.matches("cdi\\.k8s\\.io/widgets_[0-9a-f]{8}"))
        .doesNotContainAnyElementsOf(CdiSpec.annotation("widgets", List.of(KIND + "=2")).keySet());
    assertThat(CdiSpec.annotation("p".repeat(54), List.of())).isEmpty();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CdiSpec.annotation("p".repeat(55), List.of()));
    assertThatIllegalArgumentException().isThrownBy(() -> CdiSpec.annotation("p", List.of("w0")));
  }

  private static Edits node(String hostPath) {
    return new Edits(Map.of(), List.of(new DeviceNode("/dev/w0", hostPath, "rw")), List.of());
  }

  private static CdiSpec spec(String device) {
    return new CdiSpec(KIND, List.of(new CdiSpec.Device(device, NODE)), Edits.NONE);
  }

  private JsonObject written(CdiSpec spec) throws IOException {
    spec.writeTo(folder.resolve("spec.json"));
    return JsonParser.parseString(Files.readString(folder.resolve("spec.json"))).getAsJsonObject();
  }
}
