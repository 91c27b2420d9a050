/** Ordinary correct code: a shared schema, a validated route and a form. It is not formatted. */
export const PRODUCT = {
  'libs/schema/src/index.ts': `import * as z from 'zod';

export const Order = z.object({ name: z.string().trim().min(1, 'Enter your name') });
export type Order = z.infer<typeof Order>;
`,
  'libs/schema/src/__tests__/schema.test.ts': `import { expect, it } from 'vitest';
import { Order } from '../index.ts';
it('trims', () => { expect(Order.parse({ name: ' A' }).name).toBe('A'); });
`,
  'apps/api/src/orders/defaults.json': { limit: 1 },
  'apps/api/src/orders/store.ts': `import type { Order } from '@demo/schema';
import defaults from './defaults.json' with { type: 'json' };
export class OrderStore {
  readonly #rows: Order[] = [];
  add(order: Order) { return this.#rows.push(order) <= defaults.limit; }
}
`,
  'apps/api/src/orders/index.ts': `import { Order } from '@demo/schema';
import { zValidator } from '@hono/zod-validator';
import { Hono } from 'hono';
import { OrderStore } from './store.ts';
export function orders(store = new OrderStore()) {
  return new Hono().post('/', zValidator('json', Order), (c) => c.json({ isTaken: store.add(c.req.valid('json')) }));
}
`,
  'apps/api/src/orders/__tests__/orders.test.ts': `import { expect, it } from 'vitest';
import { orders } from '../index.ts';
it('takes an order', async () => {
  const response = await orders().request('/', { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"name":"A"}' });
  expect(((await response.json()) as { isTaken: boolean }).isTaken).toBe(true);
});
`,
  'apps/web/src/assets/hero.webp': new Uint8Array([82, 73, 70, 70, 0, 0]),
  'apps/web/src/form/form.module.css': `.form { grid-template-columns: minmax(12rem, 1fr); color: rebeccapurple; font-family: Menlo, Consolas, 'Segoe UI'; }\n`,
  'apps/web/src/form/index.tsx': `import { Order } from '@demo/schema';
import { type SubmitEvent, useState } from 'react';
import hero from '../assets/hero.webp';
import styles from './form.module.css';
export function Form() {
  const [message, setMessage] = useState<string>();
  async function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const parsed = Order.safeParse(Object.fromEntries(new FormData(event.currentTarget)));
    if (!parsed.success) return setMessage(parsed.error.issues[0]?.message);
    await fetch('/orders', { method: 'POST', body: JSON.stringify(parsed.data) });
  }
  return (
    <form className={styles.form} onSubmit={submit}>
      <img src={hero} alt="" />
      <label>Name <input name="name" /></label>
      <div role="status">{message}</div>
      <button type="submit">Order</button>
    </form>
  );
}
`,
  'apps/web/src/form/__tests__/form.test.tsx': `import { render, screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { expect, it, vi } from 'vitest';
import { Form } from '../index.tsx';
it('asks for a name, then sends it', async () => {
  vi.stubGlobal('fetch', vi.fn());
  render(<Form />);
  await userEvent.click(screen.getByRole('button'));
  expect(screen.getByRole('status').textContent).toBe('Enter your name');
  await userEvent.type(screen.getByLabelText('Name'), 'Ada{Enter}');
  expect(fetch).toHaveBeenCalledOnce();
});
`,
};
