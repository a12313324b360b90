package io.npukit.dcmi;

import static io.npukit.dcmi.Rig.failed;
import static io.npukit.dcmi.Rig.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.npukit.testkit.dcmi.SimulatedLibrary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NetworkTest {
  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @ValueSource(strings = {"910-8", "A2-8", "A3-16"})
  void aTrainingChipHasAnAddress(String machine) throws Exception {
    rig.install(machine).send("grow 512");
    Driver driver = rig.open();
    value(driver.scan());

    assertThat(value(driver.deviceIp(rig.address(5)))).isEqualTo("192.168.0.205");
  }

  @ParameterizedTest
  @CsvSource({
    "10.0.255.1, 10.0.255.1",
    "2001:0DB8:0:0:0:0:0:00A1, 2001:db8::a1",
    "2001:db8:0:1:2:3:4:5, 2001:db8:0:1:2:3:4:5",
    "2001:0:0:1:0:0:0:1, 2001:0:0:1::1",
    "2001:db8:0:0:1:0:0:1, 2001:db8::1:0:0:1",
    "fd00:0:0:0:0:0:0:0, fd00::",
    "0:0:0:0:0:0:0:1, ::1",
    "::ffff:a01:203, 10.1.2.3"
  })
  void anAddressOfEitherVersionIsWrittenCanonically(String set, String read) throws Exception {
    rig.install("A2-8").setDeviceIp(1, set);

    assertThat(value(rig.open().deviceIp(rig.address(1)))).isEqualTo(read);
  }

  @Test
  void aPortWithoutARoutableAddressFailsUntilItHasOne() throws Exception {
    SimulatedLibrary library = rig.install("910-8");
    Driver driver = rig.open();
    library.removeDeviceIp(0);
    library.setDeviceIp(1, "fe80::1");
    library.fail(Binding.DEVICE_IP, 2, -8006);

    assertThat(driver.deviceIp(rig.address(0))).isEqualTo(failed(Binding.DEVICE_IP, -8023));
    assertThat(driver.deviceIp(rig.address(1))).isEqualTo(failed(Binding.DEVICE_IP, -8023));
    assertThat(driver.deviceIp(rig.address(2))).isEqualTo(failed(Binding.DEVICE_IP, -8006));
    library.setDeviceIp(0, "10.0.0.1");
    assertThat(value(driver.deviceIp(rig.address(0)))).isEqualTo("10.0.0.1");
  }

  @Test
  void aCardWithoutAPortIsUnsupportedOnTheDriversWord() throws Exception {
    rig.install("300I-A2-2");

    assertThat(rig.open().deviceIp(rig.address(0)))
        .isEqualTo(new Reading.Unsupported<>(Binding.DEVICE_IP));
  }

  @Test
  void aScannedChipOfAnotherFamilyIsNotAsked() throws Exception {
    SimulatedLibrary library = rig.install("300I-Duo-8");
    Driver driver = rig.open();
    value(driver.scan());
    library.trace();

    assertThat(driver.deviceIp(rig.address(0))).isInstanceOf(Reading.Unsupported.class);
    assertThat(driver.superPod(rig.address(0))).isInstanceOf(Reading.Unsupported.class);
    assertThat(library.callCount(Binding.DEVICE_IP)).isZero();
    assertThat(library.callCount(Binding.DEVICE_INFO)).isZero();
  }

  @Test
  void anA3KnowsItsPlaceAndAllOnesKeepTheirMeaning() throws Exception {
    SimulatedLibrary library = rig.install("A3-16");
    library.send("grow 512");
    library.setSuperPod(1, 0xFFFFFFFFL, -1, -1);
    library.fail(Binding.DEVICE_INFO, 2, -8006);
    Driver driver = rig.open();
    value(driver.scan());

    assertThat(value(driver.superPod(rig.address(5)))).isEqualTo(new SuperPodInfo(0xC90005, 7, 3));
    assertThat(value(driver.superPod(rig.address(1))))
        .isEqualTo(new SuperPodInfo(4_294_967_295L, -1, -1));
    assertThat(driver.superPod(rig.address(2))).isEqualTo(failed(Binding.DEVICE_INFO, -8006));
    assertThatIllegalArgumentException().isThrownBy(() -> new SuperPodInfo(-1, 0, 0));
  }

  @Test
  void lackingSuperPodsDoesNotHideVnpusThoughOneFunctionServesBoth() throws Exception {
    rig.install("A2-8").setVnpuCount(0, 2);
    Driver driver = rig.open();

    assertThat(driver.superPod(rig.address(0))).isInstanceOf(Reading.Unsupported.class);
    assertThat(value(driver.vnpus(rig.address(0)))).hasSize(2);
  }
}
