package io.npukit.e2e.cluster;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;

/** Leaves a test out of {@code scripts/test --kubernetes} for a release before 1.34. */
@Retention(RetentionPolicy.RUNTIME)
@DisabledIfEnvironmentVariable(
    named = "NPUKIT_KUBERNETES",
    matches = "1\\.([12]?[0-9]|3[0-3])(\\..*)?",
    disabledReason = "resource.k8s.io/v1 came with Kubernetes 1.34")
@interface NeedsDra {}
