// The library @sd-jwt/sd-jwt-vc of the working folder, as a program of JSON lines.

import { createPublicKey, verify } from "node:crypto";
import { hasher, load, serve } from "./node_program.mjs";

const NAME = "@sd-jwt/sd-jwt-vc";
// The newest release has no option for these, and hands its caller what is needed to check them.
const LEFT_TO_CALLER = "type.header,issuer.authority,request.credentials,request.values,holder.*";
// The library refuses with errors of its own, and with plain ones. These are accidents.
const CRASHES = [TypeError, RangeError, ReferenceError];

const { SDJwtVcInstance } = load(NAME);

function part(jwt, at) {
  return JSON.parse(Buffer.from(jwt.split(".")[at], "base64url"));
}

// As in the library's examples, the key alone decides the algorithm.
function isSigned(data, signature, jwk) {
  if (!jwk) return false;
  const key = { key: createPublicKey({ key: jwk, format: "jwk" }), dsaEncoding: "ieee-p1363" };
  const hash = jwk.kty === "EC" ? "sha256" : null;
  return verify(hash, Buffer.from(data), key, Buffer.from(signature, "base64url"));
}

function instance(signed, presentation, policy) {
  const keys = policy.issuers.find(({ issuer }) => issuer === signed.iss)?.keys ?? [];
  return new SDJwtVcInstance({
    hasher,
    verifier: (data, signature) => {
      const { kid } = part(data, 0);
      return keys.some((key) => (kid ?? key.kid) === key.kid && isSigned(data, signature, key));
    },
    kbVerifier: (data, signature, payload) => isSigned(data, signature, payload.cnf?.jwk),
    statusListFetcher: async (uri) => {
      if (uri in presentation.status_lists) return presentation.status_lists[uri];
      throw new Error(`Cannot fetch ${uri}`);
    },
  });
}

async function payload(token, query, presentation, policy) {
  const signed = part(token.split("~")[0], 1);
  const library = instance(signed, presentation, policy);
  const requiredClaimKeys = (query.claims ?? []).map(({ path }) => path.join("."));
  const isBound = query.require_cryptographic_holder_binding ?? true;
  if (library.verify.length > 2) {
    // Before 0.14 there is no way to give a nonce, and the options come last if at all.
    const options = { currentDate: presentation.now };
    return (await library.verify(token, requiredClaimKeys, isBound, options)).payload;
  }
  const verified = await library.verify(token, {
    currentDate: presentation.now,
    requiredClaimKeys,
    expectedVct: query.meta.vct_values,
    expectedAudience: "aud" in signed ? presentation.client_id : undefined,
    allowedIssuerAlgorithms: policy.algorithms,
    allowedKeyBindingAlgorithms: policy.algorithms,
    keyBindingNonce: isBound ? presentation.nonce : undefined,
    expectedKeyBindingAudience: presentation.client_id,
    keyBindingMaxAgeSeconds: policy.max_binding_age,
  });
  return verified.payload;
}

async function answer(presentation, policy) {
  Date.now = () => presentation.now * 1000; // for the releases that read the clock
  const claims = {};
  try {
    for (const query of presentation.dcql_query.credentials) {
      for (const token of presentation.vp_token[query.id] ?? []) {
        claims[query.id] = await payload(token, query, presentation, policy);
      }
    }
  } catch (error) {
    const reason = [...String(error)].slice(0, 200).join("");
    const hasCrashed = CRASHES.some((kind) => error instanceof kind);
    return hasCrashed
      ? { decision: null, reason: `It crashed: ${reason}` }
      : { decision: "deny", reason };
  }
  return { decision: "allow", claims: JSON.stringify(claims) };
}

await serve(NAME, async ({ presentation }, { policy }) => ({
  ...(await answer(presentation, policy)),
  left_to_caller: LEFT_TO_CALLER,
}));
