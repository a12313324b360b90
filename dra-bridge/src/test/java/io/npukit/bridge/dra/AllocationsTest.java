package io.npukit.bridge.dra;

import static io.npukit.bridge.dra.FakeApi.claimWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.VnpuId;
import io.npukit.node.RefusalException;
import io.npukit.node.ledger.Claim;
import io.npukit.node.ledger.ClaimName;
import io.npukit.node.ledger.Token;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllocationsTest {
  private static final Claim ASKED = Claim.asked(new ClaimName("team", "job"), "uid");

  @Test
  void onlyOurDevicesCountEachUnderTheRequestThatAContainerNames() throws RefusalException {
    Claim claim =
        Allocations.read(
            ASKED,
            claimWith(
                "uid",
                "npu.huawei.com node npu-3 big/second-choice",
                "nic.example.com elsewhere eth0 network",
                "npu.huawei.com node npu-1-vnpu-116 small"),
            "node");

    assertThat(claim.uses())
        .containsExactly(
            new Claim.Use("node", Token.of(3), List.of("big"), false),
            new Claim.Use(
                "node", Token.vnpu(new PhysicalId(1), new VnpuId(116)), List.of("small"), false));
  }

  @ParameterizedTest
  @CsvSource({
    "other, npu.huawei.com node npu-3 r,        another claim has taken its name",
    "uid,   nic.example.com node eth0 r,        it has no device of npu.huawei.com",
    "uid,   npu.huawei.com elsewhere npu-3 r,   Check the plugin's NODE_NAME",
    "uid,   npu.huawei.com node npu-03 r,       no device named",
    "uid,   npu.huawei.com node npu-999 r,      no device named",
    "uid,   npu.huawei.com node npu-3-admin r,  no device named",
    "uid,   npu.huawei.com node npu-3\\nforged r, npu-3?forged"
  })
  void whatIsNotThisClaimsDeviceOnThisNodeIsRefused(String uid, String result, String cause) {
    assertThatExceptionOfType(RefusalException.class)
        .isThrownBy(() -> Allocations.read(ASKED, claimWith(uid, result), "node"))
        .withMessageContaining(cause);
  }
}
