package io.npukit.operator.agent.orders;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.operator.agent.memory.Install.Payload;
import io.npukit.operator.agent.memory.Install.Run;
import io.npukit.operator.host.Ran;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerdictTest {
  @ParameterizedTest
  @CsvSource({
    "DRIVER,0,The new version TAKES EFFECT  immediately.,1.RC1,true,ACTIVE",
    "DRIVER,0,takes \033[32meffect\033[0m immediately,1.rc1,true,ACTIVE",
    "DRIVER,0,Reboot needed for installation to take effect!,1.rc1,true,REBOOT_NEEDED",
    "DRIVER,0,rmmod failed: reboot needed. It takes effect immediately,1.rc1,true,REBOOT_NEEDED",
    "DRIVER,0,Words of a later release,1.rc1,true,REBOOT_NEEDED",
    "DRIVER,0,takes effect immediately,0.9,false,NOT_ON_DISK",
    "DRIVER,0,'','',true,NOT_ON_DISK",
    "DRIVER,1,The davinci nodes are occupied,0.9,false,OCCUPIED",
    "DRIVER,1,The davinci nodes are occupied,'',true,FAILED",
    "DRIVER,1,Dkms install failed,1.rc1,true,FAILED",
    "DRIVER,2,takes effect immediately,1.rc1,true,FAILED",
    "DRIVER,137,takes effect immediately,1.rc1,true,FAILED",
    "FIRMWARE,0,Reboot now or after driver installation,1.rc1,true,REBOOT_NEEDED",
    "FIRMWARE,2,'',1.rc1,true,REBOOT_NEEDED",
    "FIRMWARE,2,'',0.9,false,NOT_ON_DISK",
    "FIRMWARE,1,'',1.rc1,true,FAILED"
  })
  void judgesByStatusWordsAndDiskTogether(
      Payload payload, int status, String said, String onDisk, boolean changed, Verdict verdict) {
    Run run = new Run(payload, "1.rc1", "", List.of());

    assertThat(Verdict.of(run, new Ran(status, said, ""), onDisk, changed)).isEqualTo(verdict);
  }
}
