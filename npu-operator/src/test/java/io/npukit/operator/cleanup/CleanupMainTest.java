package io.npukit.operator.cleanup;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CleanupMainTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"-namespace=npukit, 1", "-namespace=a/b, 2", "-timeout=0, 2", "-forse, 2"})
  void aBadFlagIsRefusedBeforeTheCredentialsAreRead(String flag, int status)
      throws InterruptedException {
    String absent = "-kubeConfig=" + folder.resolve("absent");

    assertThat(CleanupMain.run(List.of(absent, flag))).isEqualTo(status);
  }
}
