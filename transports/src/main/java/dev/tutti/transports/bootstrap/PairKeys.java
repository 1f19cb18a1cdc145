package dev.tutti.transports.bootstrap;

import dev.tutti.core.TuttiException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import java.util.HexFormat;
import javax.crypto.KeyAgreement;

/// A rank's key pair for one job. Only the public half goes through the launcher, and each two ranks work out their
/// secret from it, so that no secret is on any wire, the launcher's included.
final class PairKeys {
    private static final String CURVE = "X25519";

    private final KeyPair own;

    PairKeys() {
        try {
            own = KeyPairGenerator.getInstance(CURVE).generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new TuttiException("cannot make a key for this job: " + e, e);
        }
    }

    String publicKey() {
        return Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(own.getPublic().getEncoded());
    }

    /// The secret that only this rank and the owner of `publicKey` can work out for `job`.
    byte[] sharedWith(String publicKey, String job) {
        try {
            X509EncodedKeySpec theirs =
                    new X509EncodedKeySpec(Base64.getUrlDecoder().decode(publicKey));
            KeyAgreement agreement = KeyAgreement.getInstance(CURVE);
            agreement.init(own.getPrivate());
            agreement.doPhase(KeyFactory.getInstance(CURVE).generatePublic(theirs), true);
            return Digests.of(HexFormat.of().formatHex(agreement.generateSecret()), job);
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new TuttiException("a rank's card holds no usable key: " + e, e);
        }
    }
}
