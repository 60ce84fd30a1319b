// A wallet in which the library dcql selects, and @sd-jwt/sd-jwt-vc presents what was selected.

import { hasher, load, serve } from "./node_program.mjs";

const { DcqlQuery } = load("dcql");
const { SDJwtVcInstance } = load("@sd-jwt/sd-jwt-vc");

const holder = new SDJwtVcInstance({ hasher });

async function described(token) {
  const claims = await holder.getClaims(token);
  const binding = { cryptographic_holder_binding: "cnf" in claims };
  return { credential_format: "dc+sd-jwt", vct: claims.vct, claims, ...binding };
}

// In dcql's output, an element that is not selected is null.
function frame(output) {
  if (typeof output !== "object") return true;
  const selected = Object.entries(output).filter(([, value]) => value != null);
  return Object.fromEntries(selected.map(([name, value]) => [name, frame(value)]));
}

function chosenIds({ can_be_satisfied, credential_sets, credentials }) {
  if (!can_be_satisfied) return [];
  if (!credential_sets) return credentials.map(({ id }) => id);
  return credential_sets.flatMap((set) => set.matching_options?.[0] ?? []);
}

await serve("dcql", async ({ request }) => {
  const held = await Promise.all(request.credentials.map(described));
  const result = DcqlQuery.query(DcqlQuery.parse(request.dcql_query), held);
  const token = {};
  for (const id of chosenIds(result)) {
    const [{ input_credential_index, claims }] = result.credential_matches[id].valid_credentials;
    const credential = request.credentials[input_credential_index];
    token[id] = [await holder.present(credential, frame(claims.valid_claim_sets[0].output))];
  }
  return { vp_token: token };
});
