package io.npukit.kubelet;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.kubelet.StandInKubelet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class AuthorityTest extends NodeFixture {
  @ParameterizedTest
  @NullSource
  @ValueSource(
      strings = {
        "localhost",
        "/var/lib/kubelet/device-plugins/widget.sock",
        "%2Fvar%2Flib%2Fkubelet%2Fdevice-plugins%2Fwidget.sock",
        ""
      })
  void answersWhateverTheAuthority(String authority) throws Exception {
    connect(kubelet(), builder(ECHO));

    RawClient client = closing(new RawClient(socket(), "GetDevicePluginOptions", authority, 1000));

    // Field 2, preferred allocation available, is true.
    assertThat(client.nextMessage()).containsExactly(0x10, 1);
  }

  @Test
  void servesAnOldKubeletThatDialsLateAndSendsThePath() throws Exception {
    StandInKubelet kubelet =
        closing(
            StandInKubelet.builder(root)
                .dialAfterRegister()
                .authority(socket().toString())
                .start());
    connect(kubelet, builder(ECHO));
    assertThat(kubelet.admit("pod", RESOURCE, 2).env()).containsKey("WIDGETS");

    kubelet.closeStream(RESOURCE);

    assertThat(kubelet.awaitAllocatable(RESOURCE, 4).stream()).isEqualTo(2);
  }
}
