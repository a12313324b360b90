package io.npukit.bridge.dra;

import static io.npukit.bridge.dra.FakeApi.claimWith;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.npukit.dcmi.SimulatedDriver;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import io.npukit.node.LiveNode;
import io.npukit.node.ledger.Claim;
import io.npukit.node.ledger.ClaimName;
import io.npukit.node.ledger.ListedClaim;
import io.npukit.node.ledger.PodName;
import io.npukit.node.ledger.Token;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ClaimAuditorTest {
  private static final ClaimName NAME = new ClaimName("team", "job");
  private static final List<Claim.Use> CHIP_2 =
      List.of(new Claim.Use("node", Token.of(2), List.of("npus"), false));
  private static final Claim JOB = new Claim(NAME, Optional.of("uid"), CHIP_2);
  private static final String RESULT = "npu.huawei.com node npu-2 npus";

  private final FakeApi api = new FakeApi();
  @AutoClose private LiveNode node;
  private ClaimAuditor auditor;

  @BeforeEach
  void start() throws InterruptedException {
    node = DraNode.surveyed(SimulatedDriver.of("910-8"));
    auditor = new ClaimAuditor(node, api, "node");
  }

  @Test
  void aClaimThatNobodyKnowsEndsInTheSecondRound() throws Exception {
    prepareAndHearFromTheKubelet();

    rounds(1);
    assertThat(node.claims().all()).containsExactly(JOB);
    rounds(1);
    assertThat(node.claims().all()).isEmpty();
  }

  @Test
  void itStaysWhileTheKubeletIsSilentOrShowsItAndThatCostsNoRequest() throws Exception {
    node.claims().prepare(JOB);
    rounds(3);
    node.recordListing(Optional.of(List.of()));
    node.claims().recordCheckpoint(List.of(JOB));
    rounds(3);

    assertThat(node.claims().all()).containsExactly(JOB);
    assertThat(api.claimReads).isZero();
  }

  @Test
  void itStaysWhileTheApiServerHasItAllocatedButNotForANamesake() throws Exception {
    prepareAndHearFromTheKubelet();
    rounds(1);
    api.claims.put(NAME, claimWith("uid", RESULT));
    rounds(3);

    api.claims.put(NAME, claimWith("another", RESULT));
    rounds(1);
    assertThat(node.claims().all()).containsExactly(JOB);
    rounds(1);
    assertThat(node.claims().all()).isEmpty();
  }

  @Test
  void aClaimFromPodResourcesLearnsItsUidAndItsAdminAccess() throws Exception {
    Claim listed = new Claim(NAME, Optional.empty(), CHIP_2);
    node.claims().recordListing(List.of(new ListedClaim(new PodName("team", "p"), "c", listed)));
    JsonObject object = claimWith("uid", RESULT);
    KubeJson.children(KubeJson.child(object, "status", "allocation", "devices"), "results")
        .get(0)
        .addProperty("adminAccess", true);
    api.claims.put(NAME, object);

    auditor.completeClaims();

    assertThat(node.claims().all()).map(Claim::uid).containsExactly(Optional.of("uid"));
    assertThat(node.snapshot().occupancy().held()).isEmpty();
  }

  private void prepareAndHearFromTheKubelet() throws Exception {
    node.claims().prepare(JOB);
    node.recordListing(Optional.of(List.of()));
  }

  private void rounds(int count) throws KubeException {
    for (int round = 0; round < count; round++) {
      auditor.endForgottenClaims();
    }
  }
}
