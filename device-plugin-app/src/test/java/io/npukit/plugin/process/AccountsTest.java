package io.npukit.plugin.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccountsTest {
  @TempDir Path folder;

  @Test
  void aUserIsANumberOrANameInThePasswordFile() throws IOException {
    Path passwd =
        Files.writeString(folder.resolve("passwd"), "root:x:0:0::/:\n\nhwMindX:x:9000:9000::/:\n");

    assertThat(Accounts.uid("1234", passwd)).isEqualTo(1234);
    assertThat(Accounts.uid("hwMindX", passwd)).isEqualTo(9000);
    assertThatThrownBy(() -> Accounts.uid("hwmindx", passwd))
        .hasMessageContainingAll("-trustOwner", "hwmindx", "id -u");
  }
}
