export default async function createUser({ email }: { email: string }) {
  const response = await fetch(`${process.env.USERS_URL}/users`, { method: "POST", body: JSON.stringify({ email }) });
  if (!response.ok) throw new Error(`The server answered ${response.status}`);
  return response.json();
}
