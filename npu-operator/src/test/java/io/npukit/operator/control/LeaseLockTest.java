package io.npukit.operator.control;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.kubernetes.client.extended.leaderelection.LeaderElectionRecord;
import io.npukit.operator.api.Json;
import org.junit.jupiter.api.Test;

class LeaseLockTest {
  @Test
  void aHeldLeaseIsWrittenAsItWasRead() {
    JsonObject spec =
        Json.object(
            "holderIdentity", "first",
            "leaseDurationSeconds", 30,
            "acquireTime", "2030-01-01T00:00:00.001000Z",
            "renewTime", "2030-01-01T00:00:04.002000Z",
            "leaseTransitions", 2);

    assertThat(LeaseLock.specOf(LeaseLock.recordOf(spec))).isEqualTo(spec);
  }

  @Test
  void aLeaseThatWasGivenUpHasNoHolder() {
    LeaderElectionRecord givenUp = new LeaderElectionRecord();
    givenUp.setLeaseDurationSeconds(30);

    assertThat(LeaseLock.recordOf(LeaseLock.specOf(givenUp)).getHolderIdentity()).isNull();
  }
}
