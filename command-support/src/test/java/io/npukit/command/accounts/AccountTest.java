package io.npukit.command.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccountTest {
  @TempDir Path folder;

  @Test
  void onlyAWellFormedLineWithTheExactNameCounts() throws IOException {
    Path passwd =
        Files.writeString(
            folder.resolve("passwd"), "\nshort:x:1\nhuge:x:4294967296:1::/:\nsvc:x:12:34::/:\r\n");

    assertThat(Account.find("svc", passwd)).contains(new Account(12, 34));
    assertThat(Account.find("SVC", passwd)).isEmpty();
    assertThat(Account.find("short", passwd)).isEmpty();
    assertThat(Account.find("huge", passwd)).isEmpty();
    assertThat(Account.find("svc", folder.resolve("absent"))).isEmpty();
  }
}
