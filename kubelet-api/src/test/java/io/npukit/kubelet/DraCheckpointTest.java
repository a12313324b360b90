package io.npukit.kubelet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DraCheckpointTest {
  private static final String DRIVER = "widget.example.com";
  private static final String DEVICE =
      """
      {"PoolName":"node","DeviceName":"w0","ShareID":null,"RequestNames":null,"CDIDeviceIDs":["a.b/c=w0"]}""";
  private static final String DATA =
      """
      {"kind":"DRACheckpoint","apiVersion":"checkpoint.dra.kubelet.k8s.io/v1","ClaimInfoStateList":[
       {"ClaimUID":"u1","ClaimName":"mixed","Namespace":"team","PodUIDs":{"p1":{},"p2":{}},
        "DriverState":{"other.example.com":{"Devices":[{"CDIDeviceIDs":["not ours to judge"]}]},
                       "widget.example.com":{"Devices":[%s,%s]}}},
       {"ClaimUID":"u2","ClaimName":"theirs","Namespace":"team","PodUIDs":{"p3":{}},
        "DriverState":{"other.example.com":{"Devices":null}}},
       {"ClaimUID":"u3","ClaimName":"begun","Namespace":"team","PodUIDs":null,
        "DriverState":{"widget.example.com":{"Devices":null}}}]}"""
          .formatted(DEVICE, DEVICE);

  @TempDir Path folder;

  @Test
  void givesOneDriversClaimsWithEachDeviceOnceAndThoseNotYetPrepared() throws IOException {
    assertThat(read(sealed(DATA)))
        .containsExactly(
            new DraCheckpoint.Entry(
                new ClaimRef("team", "mixed", "u1"),
                List.of("p1", "p2"),
                List.of(new PreparedDevice(List.of(), "node", "w0", List.of("a.b/c=w0")))),
            new DraCheckpoint.Entry(new ClaimRef("team", "begun", "u3"), List.of(), List.of()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "k8s.io/v1 | k8s.io/v2 | its version is",
        "ClaimInfoStateList | Entries | no field ClaimInfoStateList",
        "DriverState | Drivers | lacks DriverState",
        "Devices | Things | no field Devices",
        "DeviceName | Name | device's name",
        "u1 | ../u1 | claim's UID",
        "null}}}]} | null | cut short"
      })
  void anUnknownShapeIsAnErrorAndNeverAnEmptyList(String known, String unknown, String cause) {
    assertThatIOException()
        .isThrownBy(() -> read(sealed(DATA.replace(known, unknown))))
        .withMessageContainingAll("dra_manager_state", cause);
  }

  @Test
  void aChangedFileFailsItsChecksum() {
    assertThatIOException()
        .isThrownBy(() -> read(sealed(DATA).replace("w0", "w1")))
        .withMessageContaining("checksum");
  }

  @Test
  void anAbsentFileIsToldFromOneOfAnotherForm() {
    assertThatThrownBy(() -> DraCheckpoint.read(folder.resolve("absent"), DRIVER))
        .isInstanceOf(NoSuchFileException.class);
    assertThatIOException()
        .isThrownBy(() -> read("{\"version\":\"v1\",\"checksum\":1}"))
        .withMessageContaining("no field Data");
  }

  private List<DraCheckpoint.Entry> read(String text) throws IOException {
    return DraCheckpoint.read(Files.writeString(folder.resolve("dra_manager_state"), text), DRIVER);
  }

  private static String sealed(String data) {
    CRC32 checksum = new CRC32();
    checksum.update(data.getBytes(UTF_8));
    JsonObject file = new JsonObject();
    file.addProperty("Data", data);
    file.addProperty("Checksum", checksum.getValue());
    return file.toString();
  }
}
